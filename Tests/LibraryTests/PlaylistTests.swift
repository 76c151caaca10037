import Core
import Library
import Testing

@Suite struct PlaylistTests {
  static let paths = ["Zoë/Live/01 It’s 100%.mp3", "Ada/Two/02.flac"]
  static let plain = paths.joined(separator: "\n")
  static let others = [
    "Ada/One/01.flac", "Ada/One/02.flac", "Ada/Two/03.flac", "#1 Hit.mp3", "a\nb.mp3",
    "月亮代表我的心.mp3",
  ]

  func resolve(_ bytes: some Sequence<UInt8>, base: String? = nil) throws -> Resolution {
    var index = LibraryIndex((Self.paths + Self.others).map { file($0) })
    return index.resolve(try PlaylistFile(Array(bytes), entryLimit: 10), base: base)
  }

  @Test(arguments: [
    plain, "\u{FEFF}#EXTM3U\r\n#EXTINF:1,x\r\n\(paths[0])\r\n\r\n  \(paths[1])  \r\n\u{1A}",
    "\(paths[0])\r\(paths[1])\r",
    "D:\\My Music\\ZOË\\Live\\01 It’s 100%.mp3\n\"\\\\nas\\share\\Ada\\Two\\02.flac\"",
    "../Zoe\u{308}/Live/01 It’s 100%.mp3\n./Ada/One/../Two/02.flac",
    "file:///home/z/Zo%C3%AB/Live/01%20It%E2%80%99s%20100%25.mp3\nFILE://localhost/C:/Ada/Two/02.flac",
    "Live/01%20It%E2%80%99s%20100%25.mp3\nTwo/02.flac",
    "[playlist]\nFile10=\(paths[1])\nTitle2=x\nfile2 = \(paths[0])\nNumberOfEntries=9\nVersion=2",
  ])
  func everySpellingGivesTheSameTracks(text: String) throws {
    let found = try resolve(text.utf8)
    #expect(found.tracks.map(\.text) == Self.paths && found.misses.isEmpty)
  }

  @Test func everyEncodingGivesTheSameTracks() throws {
    let little = Self.plain.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let big = Self.plain.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    let windows = Self.plain.utf16.map { $0 == 0x2019 ? 0x92 : UInt8($0) }
    for bytes in [little, big, [0xFF, 0xFE] + little, [0xFE, 0xFF] + big, windows] {
      #expect(try resolve(bytes).tracks.map(\.text) == Self.paths)
    }
    let gbk: [UInt8] = [
      0xD4, 0xC2, 0xC1, 0xC1, 0xB4, 0xFA, 0xB1, 0xED, 0xCE, 0xD2, 0xB5, 0xC4, 0xD0, 0xC4,
    ]
    #expect(try resolve(gbk + ".mp3".utf8).tracks == [TrackID("月亮代表我的心.mp3")])
  }

  @Test func anEntryInAnUnrecognisedCodePageIsReported() throws {
    let found = try resolve([0xD4, 0xC2, 0xC1, 0xC1] + ".mp3".utf8)
    #expect(found.tracks.isEmpty && found.misses.map(\.entry) == ["ÔÂÁÁ.mp3"])
  }

  @Test func whatIsNotInTheLibraryIsReportedAndNeverGuessed() throws {
    let lines = [
      "#EXTM3U", "/etc/passwd", "", "Bob/Two/02.flac", "http://host/Ada/One/01.flac", "02.flac",
    ]
    let found = try resolve(lines.joined(separator: "\r\n").utf8)
    #expect(found.tracks.isEmpty)
    #expect(
      found.misses.map { "\($0.line): \($0.reason)" } == [
        "2: the library has no such file", "4: the library has no such file",
        "5: it is an address, not a file", "6: 2 tracks fit it equally",
      ])
  }

  @Test func aBareNameGoesWithItsNeighboursOrItsPlaylistsFolder() throws {
    #expect(
      try resolve("02.flac\n03.flac".utf8).tracks.map(\.text) == [
        "Ada/Two/02.flac", "Ada/Two/03.flac",
      ])
    #expect(
      try resolve("02.flac".utf8, base: "/music/Ada/One").tracks.map(\.text) == ["Ada/One/02.flac"])
  }

  @Test func anExportImportsAsItWas() throws {
    let paths = Self.others + Self.paths + [Self.others[0]]
    let bytes = Playlist.m3u8(
      named: "Évening", tracks: paths.map { file($0) { $0.title = "x" }.track })
    #expect(try resolve(bytes).tracks.map(\.text) == paths)
    #expect(try PlaylistFile(bytes, entryLimit: 10).name == "Évening")
  }

  @Test(arguments: [
    "", "#EXTM3U\n", "<?xml version=\"1.0\"?>", "ID3\u{3}\0\0\0\0\0\0TIT2", "[playlist]",
  ])
  func whatIsNoPlaylistIsRefused(text: String) {
    #expect(#expect(throws: Refusal.self) { try resolve(text.utf8) }?.code == .invalidPlaylist)
  }
}
