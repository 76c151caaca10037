import Core
import Library
import Media
import Posix
import TestSupport
import Testing

@Suite struct CueTests: ScanningSuite {
  static let sheet = """
    REM GENRE "Folk"
    REM DATE 1999
    PERFORMER "Zoë Fen"
    TITLE "Marées"
    FILE "image.mp3" MP3
      TRACK 01 AUDIO
        TITLE "Été"
        INDEX 01 00:00:00
      TRACK 02 AUDIO
        TITLE "Say "when""
        PERFORMER "Ada; Bo"
        INDEX 00 00:01:00
        INDEX 01 00:01:15
      TRACK 03 AUDIO
        INDEX 01 00:06:30

    """
  static let audio =
    (try? Signal.mp3(Signal.tone(frames: 0..<8 * 8000, rate: 8000), rate: 8000)) ?? []

  let scratch: Scratch
  var catalog = Catalog()
  var skips: [Path: Skip] = [:]

  init() throws { scratch = try Scratch() }

  var summary: [String] {
    tracks().map { "\($0.number ?? -1) \($0.title) \($0.duration.seconds ?? 0)" }
  }

  func write(_ sheet: String, as name: String = "disc.cue", audio: String = "image.mp3") throws {
    try scratch.write(name, Array(sheet.utf8))
    try scratch.write(audio, Self.audio)
  }

  func expectTheThreeTracks() {
    #expect(summary == ["1 Été 1.2", "2 Say \"when\" 5.2", "3 Track 3 1.6"] && reasons.isEmpty)
    #expect(tracks().map(\.artists) == [["Zoë Fen"], ["Ada", "Bo"], ["Zoë Fen"]])
    #expect(listed.allSatisfy { $0.album == "Marées" && $0.year == 1999 && $0.genres == ["Folk"] })
    #expect(albums.count == 1)
  }

  @Test(arguments: ["UTF-16", "Windows-1252", "mark", "CR"])
  mutating func everyEncodingGivesTheSameTracks(encoding: String) throws {
    let windows = Self.sheet.replacing("\n", with: "\r\n")
    let spellings: [String: [UInt8]] = [
      "UTF-16": [0xFF, 0xFE] + windows.utf16.flatMap { [UInt8($0), 0] },
      "Windows-1252": windows.utf16.map { UInt8($0) }, "mark": Array(("\u{FEFF}" + windows).utf8),
      "CR": Array(
        Self.sheet.replacing("\n", with: "\r").replacing("  ", with: "\t").replacing(
          "INDEX", with: "index"
        ).utf8),
    ]
    try scratch.write("image.mp3", Self.audio)
    try scratch.write("IMAGE.CUE", try #require(spellings[encoding]))
    scan()
    expectTheThreeTracks()
  }

  @Test(arguments: [
    (#""image.wav" WAVE"#, "image.mp3"), (#""D:\Rips\IMAGE.MP3" MP3"#, "image.mp3"),
    ("my image.wav WAVE", "my image.mp3"), (#""CDImage.ape" WAVE"#, "disc.mp3"),
    (#""CDImage.ape" WAVE"#, "renamed.mp3"), (#""audio\image.wav" WAVE"#, "audio/image.mp3"),
  ])
  mutating func theFileIsFoundHoweverItIsNamed(line: String, audio: String) throws {
    try write(Self.sheet.replacing(#""image.mp3" MP3"#, with: line), audio: audio)
    scan()
    expectTheThreeTracks()
    #expect(scan().isEmpty)
  }

  @Test mutating func aRussianSheetIsReadAmongItsEnglishKeywords() throws {
    let names = [
      "Zoë Fen": "Ночные птицы", "Marées": "Последний поезд", "Été": "Прогулка по старому мосту",
    ]
    let sheet = names.reduce(Self.sheet) { $0.replacing($1.key, with: $1.value) }
    try scratch.write("image.mp3", Self.audio)
    try scratch.write("a.cue", sheet.utf16.map { UInt8($0 < 0x80 ? $0 : $0 - 0x350) })
    scan()
    #expect(tracks().first?.title == names["Été"] && listed[0].album == names["Marées"])
  }

  @Test(arguments: [
    ("image.cue", [1, 2, 3]), ("image.mp3.CUE?3\nimage.cue/track0001", [3, 1]),
    (
      "<playlist><track><location>image.mp3</location><trackNum>2</trackNum></track></playlist>",
      [2]
    ),
  ])
  mutating func aPlaylistMayNameTheSheetOrANumber(text: String, numbers: [Int]) throws {
    try write(Self.sheet)
    scan()
    var index = index
    let found = index.resolve(try PlaylistFile(Array(text.utf8), entryLimit: 9), base: nil)
    #expect(found.tracks.map { catalog[$0]?.track.number } == numbers)
  }

  @Test mutating func aSheetMayBeATag() throws {
    try scratch.write("a.mp3", ID3.tag(["CUESHEET": Self.sheet]) + Self.audio)
    scan()
    expectTheThreeTracks()
  }

  @Test mutating func aFLACsOwnBlockGivesTheStarts() throws {
    let sheet = try Scratch()
    let cue = try sheet.write("a.cue", Array(Self.sheet.utf8)).text
    let flac = try sheet.encode(
      Signal.tone(frames: 0..<8 * 44_100, rate: 44_100), rate: 44_100,
      as: "flac -s --cuesheet=\(cue) -T TITLE=Tides -o OUT IN")
    try scratch.write("a.flac", File(flac).contents(limit: .max))
    scan()
    #expect(summary == ["1 Track 1 1.2", "2 Track 2 5.2", "3 Track 3 1.6"])
    #expect(groups(.album).map(\.name) == ["Tides"])
    let song = try sheet.encode(
      Signal.tone(frames: 0..<8 * 44_100, rate: 44_100), rate: 44_100,
      as: "flac -s --cuesheet=\(cue) -T TITLE=Suite -T TRACKNUMBER=2 -o OUT IN")
    try scratch.write("a.flac", File(song).contents(limit: .max))
    scan()
    #expect(summary == ["2 Suite 8.0"])
  }

  @Test mutating func severalFilesWithGapsAHiddenTrackAndData() throws {
    let sheet = """
      FILE "a.wav" WAVE
      TRACK 1 AUDIO
      INDEX 0 0:0:0
      INDEX 1 0:6:0
      TRACK 2 AUDIO
      INDEX 1 0:7:0
      TRACK 3 AUDIO
      TITLE Alone
      INDEX 0 0:7:50
      FILE "b.wav" WAVE
      INDEX 1 0:0:0
      TRACK 4 MODE1/2352
      INDEX 1 9:0:0
      """
    try write(sheet, audio: "a.mp3")
    try scratch.write("b.mp3", Self.audio)
    scan()
    #expect(summary == ["0 Hidden track 6.0", "1 Track 1 1.0", "2 Track 2 1.0", "3 Alone 8.0"])
  }

  @Test(arguments: [
    ("00:06:30", "00:09:00", "track 3 starts after the audio has ended"),
    ("00:06:30", "00:01:00", "track 2 does not start before the next one"),
    ("00:06:30", "soon", "line 15 has no time in minutes, seconds and frames from 0 to 74"),
    ("INDEX 01 00:06:30", "", "track 3 has no INDEX"),
    ("REM DATE", String(repeating: " ", count: 300_000), "it is larger than 256 KiB"),
  ])
  mutating func aSheetThatDoesNotFitLeavesTheFileWhole(old: String, new: String, reason: String)
    throws
  {
    try write(Self.sheet.replacing(old, with: new))
    for _ in 0..<2 {
      scan()
      #expect(summary == ["-1 image 8.0"])
      #expect(
        reasons.count == 1
          && reasons.allSatisfy { $0.hasPrefix("disc.cue: ") && $0.contains(reason) })
    }
    try scratch.write("disc.cue", Array(Self.sheet.utf8))
    scan()
    expectTheThreeTracks()
  }

  @Test mutating func aFileThatProvesShorterThanItsSheetBecomesWholeAgain() throws {
    try write(Self.sheet)
    scan()
    var whole = try #require(catalog.files.values.first { $0.value.isSplit }).value
    whole.adopt(
      Analysis(duration: MediaTime(.seconds(4)), loudness: nil, peak: 0, index: SeekIndex()))
    catalog.put(SharedFile(whole))
    scan()
    #expect(listed.map(\.id) == [whole.track.id] && reasons.count == 1 && scan().isEmpty)
  }

  @Test mutating func imagesInOneFolderAreDiscs() throws {
    for disc in ["Tides CD1", "Tides CD2"] {
      try write(Self.sheet, as: "\(disc).cue", audio: "\(disc).mp3")
    }
    scan()
    #expect(tracks([.album: groups(.album)[0].id]).map(\.disc) == [1, 1, 1, 2, 2, 2])
  }

  @Test mutating func aSheetWithoutItsAudioIsReported() throws {
    try write(Self.sheet, audio: "01.mp3")
    try scratch.write("02.mp3", Self.audio)
    scan()
    #expect(
      listed.count == 2 && reasons == [#"disc.cue: its folder has no audio file like "image.mp3""#])
  }

  @Test mutating func idsOutlastASplitAMoveAndTheSheetsRemoval() throws {
    try scratch.write("image.mp3", Self.audio)
    scan()
    let whole = listed[0].id
    try scratch.write("disc.cue", Array(Self.sheet.utf8))
    scan()
    let parts = tracks().map(\.id)
    #expect(
      parts.count == 3 && catalog[whole]?.isInLibrary == true && catalog[whole]?.range == .whole)
    for name in ["image.mp3", "disc.cue"] { try move(name, to: "new/\(name)") }
    scan()
    #expect(tracks().map(\.id) == parts)
    try move("new/image.mp3", to: ".away/image.mp3")
    scan()
    #expect(listed.isEmpty)
    try move(".away/image.mp3", to: "new/image.mp3")
    scan()
    #expect(tracks().map(\.id) == parts)
    File.remove(scratch.path / "new/disc.cue")
    scan()
    #expect(
      listed.map(\.id) == [whole] && parts.allSatisfy { catalog[$0]?.track.isMissing == true })
  }

  @Test mutating func aPlaylistNamesTheWholeFileOrOneTrack() throws {
    try write(Self.sheet)
    scan()
    let parts = tracks().map(\.id)
    let picked = [parts[2], parts[0], parts[1]]
    let exported = Playlist.m3u8(named: "x", files: picked.compactMap { catalog[$0] })
    var index = index
    let playlist = try PlaylistFile(exported + "image.mp3\nimage.mp3".utf8, entryLimit: 7)
    let found = index.resolve(playlist, base: nil)
    #expect(
      found.tracks == picked + parts && found.misses.map(\.reason) == ["the playlist is full"])
  }
}
