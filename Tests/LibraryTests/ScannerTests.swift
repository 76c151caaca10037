import Core
import Glibc
import Library
import Posix
import TestSupport
import Testing

@Suite struct ScannerTests {
  let scratch: Scratch
  let second: [UInt8]

  init() throws {
    scratch = try Scratch()
    second = try Signal.mp3(Signal.tone(frames: 0..<44_100, rate: 44_100))
  }

  func scan() -> (tracks: [Track], skipped: [String], catalog: Catalog) {
    var (catalog, skipped) = (Catalog(), [String]())
    var scanner = Scanner { finding in
      switch finding {
      case .playable(let file): catalog.add(file)
      case .skipped(let path, let reason): skipped.append("\(path.name.text): \(reason)")
      case .unsupported: skipped.append("unsupported")
      }
    }
    scanner.scan(scratch.path)
    return (catalog.search("", offset: 0, limit: 500).page, skipped, catalog)
  }

  /// An ID3v2 tag of text frames, each given as its encoding byte and text.
  func id3(version: UInt8, _ frames: [(String, [UInt8])]) -> [UInt8] {
    var body: [UInt8] = []
    for (id, text) in frames {
      body += id.utf8
      body += [0, 0, 0, UInt8(text.count), 0, 0] + text
    }
    let size = [UInt8(body.count >> 7), UInt8(body.count & 127)]
    return Array("ID3".utf8) + [version, 0, 0, 0, 0] + size + body
  }

  @Test func filesAreFoundByContentInNaturalOrder() throws {
    for name in ["b/10 x.mp3", "b/2 x.MP3", "A.mp3", "c.download", "._A.mp3", ".trash/old.mp3"] {
      try scratch.write(name, second)
    }
    try scratch.write("cover.jpg", [0xFF, 0xD8, 0xFF, 0xE0])
    try scratch.write("list.m3u", [0xFF, 0xFE, 0x23, 0])
    let found = scan()
    #expect(found.tracks.map(\.path) == ["A.mp3", "b/2 x.MP3", "b/10 x.mp3", "c.download"])
    #expect(found.tracks.map(\.title) == ["A", "2 x", "10 x", "c"])
    #expect(found.tracks.allSatisfy { $0.duration.seconds == 1 })
    #expect(found.skipped.isEmpty)
  }

  @Test func oddFilesDoNotStopAScan() throws {
    try scratch.write(Path(bytes: Array("caf".utf8) + [0xE9] + ".mp3".utf8), second)
    try scratch.write("empty.mp3", [])
    try scratch.write("song.flac", Array("fLaC".utf8))
    symlink(scratch.path.terminated, (scratch.path / "loop").terminated)
    symlink("nowhere", (scratch.path / "link.mp3").terminated)
    mkfifo((scratch.path / "pipe.mp3").terminated, 0o600)
    let found = scan()
    #expect(found.tracks.map(\.title) == ["café"])
    #expect(
      found.skipped == [
        "empty.mp3: the file is empty", "link.mp3: no such file or directory", "unsupported",
      ])
  }

  @Test func tagsAreReadInEveryEncodingAndTidied() throws {
    let utf16: [UInt8] = [1, 0xFF, 0xFE] + "Café".utf16.flatMap { [UInt8($0), 0] }
    try scratch.write("1.mp3", id3(version: 3, [("TIT2", utf16)]) + second)
    try scratch.write(
      "2.mp3", id3(version: 3, [("TIT2", [0] + "Caf".utf8 + [0xE9, 0x20, 0])]) + second)
    try scratch.write(
      "3.mp3",
      id3(version: 4, [("TIT2", [3] + "Café\r\n".utf8), ("TPE1", [3] + "A\0B".utf8)]) + second)
    let oldTag = Array("TAGCaf".utf8) + [0xE9] + [UInt8](repeating: 0, count: 121)
    try scratch.write("4.mp3", id3(version: 3, [("TALB", [0] + "Album".utf8)]) + second + oldTag)
    let tracks = scan().tracks
    #expect(tracks.map(\.title) == ["Café", "Café", "Café", "Café"])
    #expect(tracks[2].artists == ["A", "B"] && tracks[3].album == "Album")
  }

  @Test func searchWantsEveryWordInAnyCase() throws {
    for name in ["Blue/Émile.mp3", "Blue/Other.mp3", "Red/émile.mp3"] {
      try scratch.write(name, second)
    }
    let catalog = scan().catalog
    #expect(catalog.search("ÉMI blue", offset: 0, limit: 9).page.map(\.path) == ["Blue/Émile.mp3"])
    let page = catalog.search("", offset: 2, limit: 9)
    #expect(page.total == 3 && page.page.count == 1)
  }
}
