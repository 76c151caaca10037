import Core
import Library
import Posix
import TestSupport
import Testing

@Suite struct AlbumTests: ScanningSuite {
  static let jpeg: [UInt8] = [0xFF, 0xD8, 0xFF, 0xE0]
  static let releases = [
    "11111111-2222-3333-4444-555555555555", "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee",
  ]

  let scratch: Scratch
  var catalog = Catalog()
  var skips: [Path: Skip] = [:]

  init() throws { scratch = try Scratch() }

  /// Writes tracks 1 and 2 of "Moor" by Heath, with titles that start with `letter`.
  func pair(_ letter: String, in folder: String, _ frames: [String: String] = [:]) throws {
    for number in 1...2 {
      let usual = ["TALB": "Moor", "TPE1": "Heath", "TPE2": "Heath", "TRCK": "\(number)"]
      try song("\(folder)/\(letter)\(number).mp3", usual.merging(frames) { $1 })
    }
  }

  @Test(
    arguments: [
      ("Heath/Blue", [:], "Heath/Green", [:]),
      ("Heath/Blue", ["TALB": "Heath"], "Heath/Green", ["TALB": "Heath"]),
      ("All", ["TDRC": "1994"], "All", ["TDRC": "2001-05-15"]),
      ("All", ["MusicBrainz Album Id": releases[0]], "All", ["MusicBrainz Album Id": releases[1]]),
    ] as [(String, [String: String], String, [String: String])])
  mutating func twoAlbumsOfOneNameStayTwo(
    first: String, firstFrames: [String: String], second: String, secondFrames: [String: String]
  ) throws {
    try pair("a", in: first, firstFrames)
    try pair("b", in: second, secondFrames)
    scan()
    #expect(albums == [["a1", "a2"], ["b1", "b2"]])
    #expect(AlbumGrouping.changes(in: catalog).isEmpty)
  }

  @Test(arguments: [
    ["TPE2": "Various Artists"], ["TCMP": "1"], ["MusicBrainz Album Id": releases[0]], [:],
  ])
  mutating func aCompilationInItsArtistsFoldersIsOne(frames: [String: String]) throws {
    for (index, artist) in ["Yew", "Ash", "Elm"].enumerated() {
      let own = ["TALB": "Woods", "TPE1": artist, "TRCK": "\(index + 1)/3"]
      try song("\(artist)/Woods/\(artist).mp3", own.merging(frames) { $1 })
    }
    scan()
    #expect(albums == [["Yew", "Ash", "Elm"]])
  }

  @Test mutating func everyArtistHasTheirOwnGreatestHits() throws {
    for (artist, number) in [("Ash", 1), ("Elm", 2), ("Yew", 7)] {
      try song("\(artist)/\(artist).mp3", ["TALB": "Hits", "TPE1": artist, "TRCK": "\(number)"])
    }
    scan()
    #expect(albums.count == 3)
  }

  @Test(arguments: [
    ["Moor/disk_1", "Moor/disk_2"], ["Moor/Disc One - Day", "Moor/Disc Two - Night"],
    ["Moor/Disque I", "Moor/Disque II"], ["Moor/Part 1", "Moor/Part 2"], ["Moor/1", "Moor/2"],
    ["Moor/Диск 1", "Moor/Диск 2"], ["Heath/Moor [CD1]", "Heath/Moor [CD2]"],
    ["Moor/Side A", "Moor/Side B"], ["Moor/CD 1", "Moor/Bonus Disc"], ["Moor/Live", "Moor/Studio"],
    ["Moor/Digital Media 01", "Moor/Digital Media 02"],
  ])
  mutating func discFoldersGiveNumbersAndShareTheCover(folders: [String]) throws {
    try pair("z", in: folders[0])
    try pair("a", in: folders[1])
    let isUnderArtist = folders[0].hasPrefix("Heath")
    try scratch.write("\(isUnderArtist ? folders[0] : "Moor")/Front.JPG", Self.jpeg)
    try scratch.write("Heath/folder.jpg", Self.jpeg)
    scan()
    #expect(albums == [["z1", "z2", "a1", "a2"]])
    #expect(listed.allSatisfy { $0.disc == ($0.title.hasPrefix("z") ? 1 : 2) })
    #expect(catalog.files.values.allSatisfy { $0.value.picture?.name.name == Path("Front.JPG") })
    #expect(scan().isEmpty)
  }

  @Test mutating func aDiscInTheAlbumsNameIsTakenOut() throws {
    try pair("z", in: "one", ["TALB": "Moor (Disc 1)", "TPOS": "1/1"])
    try pair("a", in: "two", ["TALB": "Moor - CD2", "TPOS": "1/1"])
    scan()
    #expect(albums == [["z1", "z2", "a1", "a2"]] && listed.allSatisfy { $0.album == "Moor" })
  }

  @Test mutating func aFilesNameMayGiveItsDisc() throws {
    for name in ["1-01 z", "1-02 y", "2-01 x"] {
      try song("\(name).mp3", ["TALB": "Moor", "TRCK": String(name.dropFirst(2).prefix(2))])
    }
    scan()
    #expect(albums == [["1-01 z", "1-02 y", "2-01 x"]])
  }

  @Test mutating func volumesAndYearsAreNoDiscs() throws {
    try pair("a", in: "Moor/Vol. 1", ["TALB": "Moor, Vol. 1"])
    try pair("b", in: "Moor/Vol. 2", ["TALB": "Moor, Vol. 2"])
    try pair("c", in: "Tor (CD 1994)", ["TALB": "Tor"])
    try pair("d", in: "Compact Disc 2", ["TALB": "Compact Disc 2", "TPOS": "3"])
    scan()
    #expect(
      groups(.album).map(\.name) == ["Compact Disc 2", "Moor, Vol. 1", "Moor, Vol. 2", "Tor"])
    #expect(listed.allSatisfy { $0.disc == ($0.title.hasPrefix("d") ? 3 : nil) })
  }

  @Test(arguments: [
    ["a1", "a2", "a10", "b1"], ["A-1", "A.2", "Side B 1", "C01/12"], ["A", "AA", "B", "B2"],
    ["1-01", "1-10", "2-01", "2.02"],
  ])
  mutating func recordsSortBySide(numbers: [String]) throws {
    let titles = ["z", "y", "x", "w"]
    for (title, number) in zip(titles, numbers) {
      try song("\(title).mp3", ["TALB": "Moor", "TRCK": number])
    }
    scan()
    #expect(albums == [titles])
  }
}
