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
}
