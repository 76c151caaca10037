import Core
import Library
import Testing

@Suite struct SearchTests {
  let everything = Page(offset: 0, limit: 100)

  func found(_ index: inout LibraryIndex, _ adjust: (inout Filter) -> Void) -> [String] {
    var filter = Filter()
    adjust(&filter)
    return index.tracks(filter, page: everything).page.map(\.path)
  }

  @Test(arguments: [
    ("Beyoncé", "BEYONCE", true), ("Beyonce\u{301}", "beyoncé", true), ("Røyksopp", "royk", true),
    ("Straße", "strasse", true), ("İstanbul", "istanbul", true), ("Don’t Stop", "dont sto", true),
    ("AC/DC", "ac/dc", true), ("AC/DC", "dc", true), ("Ёлка", "ел", true), ("!!!", "!!!", true),
    ("Night Ferry", "ferry - night", true), ("月亮代表我的心", "代表", true), ("月亮代表我的心", "心", true),
    ("夜に駆ける", "駆け", true), ("ヨアソビ", "あそ", true), ("ｶﾀｶﾅ Ｌｉｖｅ", "カタカナ live", true),
    ("aa父bb", "父bb", true), ("강남스타일", "스타", true),
    ("月亮代表我的心", "月心", false), ("Night Ferry", "erry", false), ("Night Ferry", "night boat", false),
    ("Night Ferry", "%", false), ("Night Ferry", "\"*", false), ("Night Ferry", "\u{301}", false),
  ])
  func aQueryFindsWhatPeopleMean(title: String, query: String, isFound: Bool) {
    var index = LibraryIndex([file("1.mp3") { $0.title = title }])
    #expect(found(&index) { $0.query = query }.count == (isFound ? 1 : 0))
  }

  @Test func titlesComeBeforeOtherMatchesAndChangesShowAtOnce() {
    var files = [file("Blue/10.mp3"), file("Blue/2.mp3"), file("Red/Blue.mp3")]
    var index = LibraryIndex(files)
    #expect(found(&index) { $0.query = "blue" } == ["Red/Blue.mp3", "Blue/2.mp3", "Blue/10.mp3"])
    files[0].missingSince = 1
    files[1].track.title = "Green"
    index.update(files.map(SharedFile.init))
    #expect(found(&index) { $0.query = "blue" } == ["Red/Blue.mp3", "Blue/2.mp3"])
    #expect(found(&index) { $0.query = "gre" } == ["Blue/2.mp3"])
    let page = index.tracks(Filter(), page: Page(offset: 1, limit: 5))
    #expect(page.total == 2 && page.page.count == 1)
  }

  @Test func browsingGroupsAndFilters() {
    func track(_ path: String, _ artist: String, _ album: String, _ disc: Int, _ number: Int)
      -> LibraryFile
    {
      file(path) {
        $0.artists = [artist]
        $0.album = album
        $0.albumID = album
        $0.disc = disc
        $0.number = number
        $0.genres = [album == "One" ? "Jazz" : "Folk"]
      }
    }
    var index = LibraryIndex([
      track("x/a.mp3", "Émile", "One", 2, 1), track("x/b.mp3", "emile", "One", 1, 9),
      track("x/y/c.mp3", "Ada", "Two", 1, 1), track("xy/d.mp3", "Émile", "Two", 1, 2),
    ])
    func names(_ groups: (total: Int, page: [Group])) -> [String] {
      groups.page.map { "\($0.name) \($0.count)" }
    }
    #expect(names(index.groups(.artist, Filter(), page: everything)) == ["Ada 1", "Émile 3"])
    #expect(names(index.groups(.genre, Filter(), page: Page(offset: 1, limit: 1))) == ["Jazz 2"])
    #expect(names(index.folders(Filter(), page: everything)) == ["x 3", "xy 1"])
    var filter = Filter()
    filter.names[.artist] = "ada"
    #expect(names(index.groups(.album, filter, page: everything)) == ["Two 1"])
    #expect(found(&index) { $0.names[.album] = "One" } == ["x/b.mp3", "x/a.mp3"])
    #expect(found(&index) { $0.names = [.artist: "EMILE", .genre: "folk"] } == ["xy/d.mp3"])
    #expect(found(&index) { $0.folder = "x" } == ["x/a.mp3", "x/b.mp3", "x/y/c.mp3"])
  }

  var collection: LibraryIndex {
    let tracks = [
      ("Train of Blue Thoughts", "Ann Reed", "Rails"),
      ("Blue Train Blues", "Bo Lund", "Blue Trains"),
      ("Moment's Notice", "John Coltrane", "Blue Train"),
      ("Locomotion", "John Coltrane", "Blue Train"),
      ("The Boxer", "Simon & Garfunkel", "Bridge"), ("Rock and Roll", "The Reeds", "Four"),
      ("Группа крови", "Кино", "Кино"), ("Reeds of May", "Reedsmen", "May"),
    ]
    return LibraryIndex(
      tracks.enumerated().map { number, names in
        file("\(number).mp3") {
          ($0.title, $0.artists, $0.album, $0.albumID) = (names.0, [names.1], names.2, names.2)
          $0.year = 1950 + number
        }
      })
  }

  func search(_ query: String) -> SearchResults {
    var index = collection
    var filter = Filter()
    filter.query = query
    return index.search(
      filter, andAmong: [.playlists: ["Sunday Morning", "Sunday"]], page: everything)
  }

  @Test func anExactNameWins() {
    let results = search("blue train")
    #expect(results.top == .albums)
    #expect(results.albums.page.map(\.name) == ["Blue Train", "Blue Trains"])
    #expect(results.tracks.page.prefix(2).map(\.title) == ["Moment's Notice", "Locomotion"])
    #expect(search("reeds").artists.page.map(\.name) == ["The Reeds", "Reedsmen"])
    #expect(search("locomotion").top == .tracks)
    #expect(
      search("sunday").top == .playlists && search("sunday").named[.playlists]?.page == [1, 0])
  }

  @Test(arguments: [
    ("simon and garfunkel", "The Boxer"), ("simon & garfunkel", "The Boxer"),
    ("rock & roll", "Rock and Roll"), ("rock&roll", "Rock and Roll"),
  ])
  func andIsAnAmpersand(query: String, title: String) {
    #expect(search(query).tracks.page.map(\.title) == [title] && search(query).query == query)
  }

  @Test(arguments: [
    ("coltrain john", "coltrane john"), ("kolltrane", nil), ("coltarne", "coltrane"),
    ("coltrne", "coltrane"),
    ("colltrane", "coltrane"),
    ("koltrane", "coltrane"), ("oltrane", "coltrane"), ("blue trian", "blue train"),
    ("bleu trian", "blue train"), ("bluetrain", "blue train"), ("garfy", "garfunkel"),
    ("група", "группа"), ("кроив", "крови"), ("sundya", "sunday"), ("blu trx", nil), ("xyzzy", nil),
  ])
  func aSmallTypoIsForgiven(query: String, meant: String?) {
    let results = search(query)
    #expect((results.top == nil ? nil : results.query) == meant)
  }

  @Test(arguments: ["locomotion", "группа", "four"])
  func everyMistakeOfOneLetterIsForgiven(word: String) {
    let letters = Array(word)
    for place in letters.indices {
      let before = String(letters[..<place])
      let after = letters[(place + 1)...]
      let typos = [
        before + String(after), before + "q" + String(after),
        before + "q" + String(letters[place...]),
        before + String(after.prefix(1)) + String(letters[place]) + String(after.dropFirst()),
      ]
      for typo in typos where typo.count >= 4 {
        #expect(word.hasPrefix(search(typo).query) && search(typo).top != nil, "\(typo)")
      }
    }
  }

  @Test func albumsAreSortedAndFilteredByWhatPeopleDid() {
    var index = collection
    var filter = Filter()
    let ids = index.tracks(filter, page: everything).page.map(\.id)
    for (place, plays, date) in [(0, 3, 30), (2, 2, 10), (3, 2, 20)] {
      filter.stats[ids[place]].plays = plays
      filter.stats[ids[place]].lastPlayed = date
    }
    filter.stats[ids[4]].added = 5
    filter.stats[ids[4]].isOnFavouriteAlbum = true
    func albums(_ order: SortOrder?) -> [String] {
      filter.order = order
      return index.groups(.album, filter, page: everything).page.map(\.name)
    }
    #expect(
      albums(.played) == ["Rails", "Blue Train"] && albums(.plays) == ["Blue Train", "Rails"])
    #expect(albums(.added).first == "Bridge" && albums(.year).first == "May")
    #expect(albums(.artist).prefix(4) == ["Rails", "Blue Trains", "Blue Train", "Four"])
    filter.onlyFavourites = true
    #expect(albums(nil) == ["Bridge"])
  }
}
