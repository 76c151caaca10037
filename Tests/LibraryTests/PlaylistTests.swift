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
      named: "Évening", files: paths.map { file($0) { $0.title = "x" } })
    #expect(try resolve(bytes).tracks.map(\.text) == paths)
    #expect(try PlaylistFile(bytes, entryLimit: 10).name == "Évening")
  }

  @Test(arguments: [
    "", "#EXTM3U\n", "<?xml version=\"1.0\"?>", "ID3\u{3}\0\0\0\0\0\0TIT2", "[playlist]",
  ])
  func whatIsNoPlaylistIsRefused(text: String) {
    #expect(#expect(throws: Refusal.self) { try resolve(text.utf8) }?.code == .invalidPlaylist)
  }

  @Test(arguments: [
    """
    <?xml version="1.0"?><playlist xmlns="http://xspf.org/ns/0/"><title>Mix</title>
    <location>http://host/mix.xspf</location><trackList><track><title>No</title>
    <location>file:///C:/Zo%C3%AB/Live/01%20It%E2%80%99s%20100%25.mp3</location>
    <location>Ada/One/01.flac</location></track>
    <track><location><![CDATA[ ../Ada/Two/02.flac ]]></location></track></trackList></playlist>
    """,
    #"""
    <?wpl version="1.0"?><smil><head><meta name="Generator" content="x"/><title>Mix</title></head>
    <body><seq><media src="..\Zo&#235;\Live\01 It&#x2019;s 100%.mp3" tid="{1}"/>
    <media src="D:\R&B\Ada\Two\02.flac"/></seq></body></smil>
    """#,
    """
    <ASX VERSION="3.0"><TITLE>Mix</TITLE><Entry><Ref HREF="\(paths[0])"><ref href="mms://host/a"></ENTRY>
    <entry><title>No</title><REF href='\(paths[1])' /></entry></asx>
    """,
    """
    <WinampXML><playlist label="Mix"><entry Playstring="file:\(paths[0])"><Name>No</Name></entry>
    <entry Playstring="file:\(paths[1])"/></playlist></WinampXML>
    """,
    """
    <!DOCTYPE plist PUBLIC "-//x" "http://host/list.dtd"><plist><dict><key>Tracks</key><dict>
    <key>7</key><dict><key>Track ID</key><integer>7</integer><key>Name</key><string>No</string>
    <key>Location</key><string>file://localhost/\(paths[1])</string></dict>
    <key>9</key><dict><key>Track ID</key><integer>9</integer><key>Loved</key><true/>
    <key>Location</key><string>file:///\(paths[0])</string></dict></dict>
    <key>Playlists</key><array><dict><key>Name</key><string>Mix</string><key>Playlist Items</key><array>
    <dict><key>Track ID</key><integer>9</integer></dict><dict><key>Track ID</key><integer>7</integer></dict>
    </array></dict></array></dict></plist>
    """,
    """
    <plist><dict><key>Playlists</key><array><dict><key>Name</key><string>Mix</string>
    <key>Playlist Items</key><array><dict><key>Track ID</key><integer>2</integer></dict>
    <dict><key>Track ID</key><integer>1</integer></dict></array></dict></array><key>Tracks</key><dict>
    <key>1</key><dict><key>Location</key><string>\(paths[1])</string><key>Name</key><string>No</string></dict>
    <key>2</key><dict><key>Location</key><string>\(paths[0])</string></dict></dict></dict></plist>
    """,
    """
    <rhythmdb-playlists><playlist name="Recent" type="automatic"/><playlist name="Mix" type="static">
    <location>file:///\(paths[0])</location><location>file:///\(paths[1])</location></playlist>
    </rhythmdb-playlists>
    """,
    """
    <DJ_PLAYLISTS><COLLECTION><TRACK TrackID="4" Location="file://localhost/\(paths[1])"/>
    <TRACK TrackID="5" Location="file://localhost/\(paths[0])"/></COLLECTION><PLAYLISTS>
    <NODE Type="0" Name="ROOT"><NODE Type="1" Name="Mix"><TRACK Key="5"/><TRACK Key="4"/></NODE></NODE>
    </PLAYLISTS></DJ_PLAYLISTS>
    """,
    """
    <NML><PLAYLISTS><NODE TYPE="PLAYLIST" NAME="Mix"><PLAYLIST>
    <ENTRY><PRIMARYKEY TYPE="TRACK" KEY="HD/:\(paths[0].replacing("/", with: "/:"))"/></ENTRY>
    <ENTRY><PRIMARYKEY TYPE="TRACK" KEY="HD/:Ada/:Two/:02.flac"/></ENTRY></PLAYLIST></NODE></PLAYLISTS></NML>
    """,
    """
    <Item><LocalTitle>Mix</LocalTitle><PlaylistItems><PlaylistItem><Path>/m/\(paths[0])</Path>
    </PlaylistItem><PlaylistItem><Path>/m/\(paths[1])</Path></PlaylistItem></PlaylistItems></Item>
    """,
  ])
  func everyPlayersXMLGivesTheSameTracks(text: String) throws {
    let utf16: [UInt8] = [0xFF, 0xFE] + text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    for bytes in [Array(text.utf8), Array("\u{FEFF}\r\n\(text)".utf8), utf16] {
      let found = try resolve(bytes)
      #expect(found.tracks.map(\.text) == Self.paths && found.misses.isEmpty)
      #expect(try PlaylistFile(bytes, entryLimit: 2).name == "Mix")
      #expect(
        #expect(throws: Refusal.self) { try PlaylistFile(bytes, entryLimit: 1) }?.code == .tooLarge)
    }
  }

  @Test func anXMLEntryThatIsMissedHasItsLine() throws {
    let text = "<smil>\n<!-- a\nb -->\n<media src='gone.mp3'/></smil>"
    #expect(try resolve(text.utf8).misses.map(\.line) == [4])
    let titled = "<playlist><track><title>Only a title</title></track></playlist>"
    #expect(try resolve(titled.utf8).misses.map(\.entry) == ["Only a title"])
  }

  @Test(arguments: [
    ("<html><body><audio src='a.mp3'>", "That is a web page, not a playlist."),
    (
      "<all><playlist><location>a</location></playlist><playlist><location>b</location></playlist></all>",
      "That file holds 2 playlists. Export one by itself."
    ),
  ])
  func unclearXMLIsRefusedByName(text: String, message: String) {
    #expect(#expect(throws: Refusal.self) { try resolve(text.utf8) }?.message == message)
  }
}
