import Core
import Glibc
import Library
import Media
import Posix
import TestSupport
import Testing

@Suite struct ScannerTests: ScanningSuite {
  let scratch: Scratch
  var catalog = Catalog()
  var skips: [Path: Skip] = [:]

  init() throws { scratch = try Scratch() }

  @Test mutating func filesAreFoundByContentInNaturalOrder() throws {
    for name in [
      "b/10 x.mp3", "b/2 x.FLAC", "A.mp3", "c.download", "._A.mp3", ".trash/old.mp3",
      "@eaDir/a.mp3",
    ] {
      try scratch.write(name, tune())
    }
    try scratch.write("photo.jpg", [0xFF, 0xD8, 0xFF, 0xE0])
    try scratch.write("list.m3u", [0xFF, 0xFE, 0x23, 0])
    #expect(scan() == ["A.mp3", "2 x.FLAC", "10 x.mp3", "c.download"])
    #expect(listed.map(\.title).sorted() == ["10 x", "2 x", "A", "c"])
    #expect(listed.allSatisfy { $0.duration.seconds == 0.25 && !$0.hasCover } && reasons.isEmpty)
  }

  @Test mutating func oddFilesDoNotStopAScan() throws {
    try scratch.write(Path(bytes: Array("caf".utf8) + [0xE9, 0x85] + ".mp3".utf8), tune())
    try scratch.write("empty.mp3", [])
    try scratch.write("song.wma", [0x30, 0x26, 0xB2, 0x75])
    symlink(scratch.path.terminated, (scratch.path / "loop").terminated)
    symlink("nowhere", (scratch.path / "link.mp3").terminated)
    mkfifo((scratch.path / "pipe.mp3").terminated, 0o600)
    scan()
    #expect(listed.map(\.title) == ["café…"])
    #expect(
      reasons == [
        "empty.mp3: the file is empty", "link.mp3: no such file or directory",
        "song.wma: its headers are damaged or missing",
      ])
  }

  @Test mutating func aRescanReadsOnlyWhatChanged() throws {
    for name in ["a.mp3", "b.mp3"] { try scratch.write(name, tune()) }
    try scratch.write("bad.mp3", Array("text".utf8))
    scan()
    let before = ids
    #expect(scan() == [] && reasons.count == 1)
    try scratch.write("b.mp3", tune(500))
    try scratch.write("bad.mp3", tune(600))
    #expect(scan() == ["b.mp3", "bad.mp3"])
    #expect(ids.filter { $0.key != "bad.mp3" } == before && reasons.isEmpty)
  }

  @Test mutating func idsFollowContentsThroughMovesAndRenumbering() throws {
    for number in 1...3 { try scratch.write("\(number).mp3", tune(200 * Double(number))) }
    scan()
    let before = ids
    try move("3.mp3", to: "far/away.mp3")
    try move("2.mp3", to: "3.mp3")
    try move("1.mp3", to: "2.mp3")
    try scratch.write("1.mp3", tune(900))
    try scratch.write("0 copy.mp3", tune(900))
    scan()
    #expect(
      ["2.mp3", "3.mp3", "far/away.mp3"].map { ids[$0] }
        == ["1.mp3", "2.mp3", "3.mp3"].map { before[$0] })
    #expect(Set(ids.values).count == 5 && catalog.files.count == 5)
  }

  @Test mutating func aMissingTrackIsKeptAndComesBack() throws {
    try scratch.write("drive/a.mp3", tune())
    scan()
    let id = try #require(ids["drive/a.mp3"])
    try move("drive", to: ".unplugged")
    scan()
    #expect(listed.isEmpty && catalog[id]?.track.isMissing == true)
    try move(".unplugged", to: "drive")
    #expect(scan() == [] && ids == ["drive/a.mp3": id])
  }

  @Test mutating func aSlowMoveKeepsTheIDAndTheCopysOwnStillPlays() throws {
    let original = try scratch.write("a.mp3", tune())
    scan()
    // File times advance in ticks.
    usleep(20_000)
    try scratch.write("b.mp3", tune())
    scan()
    let before = ids
    File.remove(original)
    scan()
    #expect(ids == ["b.mp3": before["a.mp3"]])
    try move("b.mp3", to: "c/b.mp3")
    for _ in 0..<2 { scan() }
    #expect(ids == ["c/b.mp3": before["a.mp3"]])
    #expect(before["b.mp3"].flatMap { catalog[$0]?.name } == Path("c/b.mp3"))
  }

  /// Files of one size that differ only between the places that a fingerprint samples.
  func lookalike(_ mark: UInt8) throws -> [UInt8] {
    try tune() + repeatElement(0, count: 60_000) + [mark] + repeatElement(0, count: 10_000)
  }

  @Test mutating func lookalikesAreNotTakenForEachOther() throws {
    for number in 1...2 { try scratch.write("\(number).mp3", lookalike(UInt8(number))) }
    scan()
    let before = ids
    #expect(Set(catalog.files.values.map(\.value.fingerprint)).count == 1)
    usleep(20_000)
    for (old, new) in [("1.mp3", "x"), ("2.mp3", "1.mp3"), ("x", "2.mp3")] {
      try move(old, to: new)
    }
    scan()
    #expect([ids["2.mp3"], ids["1.mp3"]] == [before["1.mp3"], before["2.mp3"]])
    File.remove(scratch.path / "2.mp3")
    try scratch.write("3.mp3", lookalike(3))
    scan()
    let deleted = try #require(before["1.mp3"].flatMap { catalog[$0] })
    #expect(deleted.track.isMissing && deleted.name == Path("2.mp3"))
  }

  @Test mutating func aNewLinkTakesNoTracksID() throws {
    let real = try scratch.write("z/real.mp3", tune())
    scan()
    let before = ids
    symlink(real.terminated, (scratch.path / "a.mp3").terminated)
    scan()
    #expect(ids == before)
    link(real.terminated, (scratch.path / "b.mp3").terminated)
    scan()
    #expect(Array(ids.values) == Array(before.values))
  }

  @Test mutating func aFolderCoverInAnyCaseReachesItsDiscs() throws {
    for name in ["Album/CD 1/a.mp3", "Album/Other/b.mp3"] { try scratch.write(name, tune()) }
    scan()
    try scratch.write("Album/FOLDER.Jpeg", [0xFF, 0xD8, 0xFF])
    #expect(scan() == [] && listed.filter(\.hasCover).map(\.title) == ["a"])
  }

  @Test mutating func aFullLibrarySaysSo() throws {
    for name in ["a.mp3", "b.mp3"] { try scratch.write(name, tune()) }
    scan(limit: 1)
    #expect(reasons == ["b.mp3: the library is full at 1 tracks (see --max-tracks)"])
  }
}
