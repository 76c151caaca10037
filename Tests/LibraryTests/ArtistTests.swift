import Core
import Library
import Posix
import TestSupport
import Testing

@Suite struct ArtistTests: ScanningSuite {
  static let ids = ["11111111-2222-3333-4444-555555555555", "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee"]
  static let idFrame = "MusicBrainz Artist Id"

  let scratch: Scratch
  var catalog = Catalog()
  var skips: [Path: Skip] = [:]

  init() throws { scratch = try Scratch() }

  @Test(arguments: [
    ["TPE1": "Ash;Elm"], ["TPE1": "Ash / Elm"], ["TPE1": "Ash\0Elm"], ["TPE1": "Ash\\\\Elm"],
    ["TPE1": "Ash ft. Elm"], ["TPE1": "Ash", "TIT2": "Song ft. Elm"],
    ["TPE1": "Ash (Featuring Elm)"],
    ["TPE1": "Ash", "TIT2": "Song [feat. Elm] (Live)"],
    ["TPE1": "Ash & Elm", "ARTISTS": "Ash/Elm"], ["TPE1": "Ash", "TPE2": "Ash; Elm"],
    ["TPE1": "Ash & Elm", idFrame: ids.joined(separator: "/")],
  ])
  mutating func eachArtistIsFoundByName(frames: [String: String]) throws {
    try song("a.mp3", frames)
    scan()
    #expect(groups(.artist).map(\.name) == ["Ash", "Elm"])
    #expect(tracks([.artist: "elm"]).count == 1)
  }

  @Test(
    arguments: [
      "Up/Down", "Oak & the Acorns", "Root, Branch & Leaf", "Little Feat Tribute", "Ash with Elm",
    ], [false, true])
  mutating func aNameStaysWhole(name: String, isListedToo: Bool) throws {
    try song("a.mp3", ["TPE1": name, "TIT2": "Six ft under", "ARTISTS": isListedToo ? name : ""])
    scan()
    #expect(groups(.artist).map(\.name) == [name] && listed[0].artists == [name])
  }

  @Test(arguments: ["Dub, R&B/Soul", "Dub|R&B/Soul", "Dub / R&B/Soul", "Dub\0R&B/Soul;"])
  mutating func eachGenreIsFoundByName(tag: String) throws {
    try song("a.mp3", ["TCON": tag])
    scan()
    #expect(groups(.genre).map(\.name) == ["Dub", "R&B/Soul"])
  }

  @Test mutating func namesSortByTheirTagsOrWithoutAnArticle() throws {
    let artists = [
      ["TPE1": "Les Érables", "TALB": "A Zither"],
      ["TPE1": "L’Aulne", "TALB": "Yarn", "TSOA": "0"],
      ["TPE1": "Theo", "TALB": "The Moor"],
      [
        "TPE1": "Al Yew & Zoe Birch", "ARTISTS": "Al Yew\0Zoe Birch",
        "TSOP": "Yew, Al & Birch, Zoe",
      ],
      ["TPE2": "The The"], ["TPE2": "Zed Cork", "TSO2": "Cork, Zed"],
    ]
    for (index, frames) in artists.enumerated() { try song("\(index).mp3", frames) }
    scan()
    let expected = ["L’Aulne", "Zoe Birch", "Zed Cork", "Les Érables", "The The", "Theo", "Al Yew"]
    #expect(groups(.artist).map(\.name) == expected)
    #expect(groups(.album).map(\.name) == ["Yarn", "The Moor", "A Zither"])
  }

  @Test mutating func guestsAreListsUnlessTheyLookLikeOneName() throws {
    try song("a.mp3", ["TPE1": "Zed Ash feat. Zed Elm", "TSOP": "Ash, Zed feat. Elm, Zed"])
    try song(
      "b.mp3", ["TIT2": "Song (feat. Bo, Cy Oak & Di)", "TPE1": "Reeds, The ft. Iron & Wine"])
    try song("c.mp3", ["TPE1": "The Reeds feat. Jo Yew & the Firs"])
    scan()
    #expect(
      groups(.artist).map(\.name) == [
        "Zed Ash", "Bo", "Cy Oak", "Di", "Zed Elm", "Iron & Wine", "Jo Yew & the Firs",
        "Reeds, The",
      ])
  }

  @Test mutating func musicBrainzJoinsSpellingsAndPartsNamesakes() throws {
    try song("a.mp3", ["TPE1": "Larch", Self.idFrame: Self.ids[0]])
    try song("b.mp3", ["TPE1": "Лиственница", Self.idFrame: Self.ids[0]])
    try song("c.mp3", ["TPE1": "Larch", Self.idFrame: Self.ids[1]])
    scan()
    #expect(groups(.artist).map { tracks([.artist: $0.id]).map(\.title) } == [["a", "b"], ["c"]])
    #expect(tracks([.artist: "Larch"]).count == 3)
  }
}
