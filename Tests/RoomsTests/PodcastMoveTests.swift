import Core
import Feeds
import Library
import Testing

@testable import Podcasts

/// Shows that change their host, and the order of serials.
@MainActor @Suite struct PodcastMoveTests {
  nonisolated static let old = "http://old.test/feed"
  nonisolated static let new = "http://new.test/rss"
  let server: TestServer

  init() throws { server = try TestServer { _ in } }

  private func item(
    _ title: String, guid: String, date: String, host: String = "old", _ extra: String = ""
  )
    -> String
  {
    "<item><title>\(title)</title><guid>\(guid)</guid><pubDate>\(date)</pubDate>\(extra)"
      + "<enclosure url='http://\(host).test/\(guid).mp3'/><itunes:duration>60</itunes:duration></item>"
  }

  private func weeks(_ numbers: ClosedRange<Int>) -> [String] {
    numbers.map { item("Week \($0)", guid: "w\($0)", date: "2021-01-0\($0)T10:00:00Z") }
  }

  private func publish(
    _ items: [String], at address: String = old, title: String = "Show", _ extra: String = ""
  ) {
    server.web.documents[address] = .success(
      "<rss><channel><title>\(title)</title>\(extra)\(items.joined())</channel></rss>")
  }

  private func announcing(_ address: String) -> String {
    "<itunes:new-feed-url>\(address)</itunes:new-feed-url>"
  }

  /// Subscribes or refreshes. Returns the episodes, the first one first.
  @discardableResult private func load(from address: String = old) throws -> [Episode] {
    try server.podcasts.subscribe(to: podcast?.address ?? address) { _ in }
    server.wait(0)
    let catalog = server.podcasts.catalog
    return catalog.order(of: podcast?.id ?? "").reversed().compactMap { catalog.episodes[$0] }
  }

  private var podcast: Podcast? { server.podcasts.catalog.podcasts.values.first }

  @Test(arguments: [
    ("WEEK – N", "2021-01-0NT10:00:00Z"), ("Week N", "2021-01-0NT05:00:00Z"),
    ("Week N", "2023-06-0NT00:00:00Z"), ("#N: a new title", "2021-01-0NT10:00:00Z"),
  ])
  func episodesKeepTheirIdsWhenEveryGUIDChanges(title: String, date: String) throws {
    publish(weeks(1...3))
    let before = try load().map(\.id)
    let moved = ["1", "2", "3", "4"].map {
      item(
        title.replacing("N", with: $0), guid: "x\($0)", date: date.replacing("N", with: $0),
        host: "new")
    }
    publish(moved)
    let after = try load()
    #expect(after.count == 4 && after.map(\.id).starts(with: before))
    #expect(after.allSatisfy { $0.item.audio?.hasPrefix("http://new.test") == true })
    // From now on the new GUID identifies an episode, however it is edited.
    publish([item("Redone", guid: "x1", date: "2020-01-01", host: "cdn")] + moved.dropFirst())
    #expect(try load().map(\.id) == after.map(\.id))
  }

  @Test func titlesAloneMatchAWholeShow() throws {
    publish(weeks(1...4))
    let before = try load().map(\.id)
    publish((1...4).reversed().map { item("Week \($0)", guid: "x\($0)", date: "2024-03-01") })
    #expect(try load().map(\.id) == before)
  }

  @Test func tomorrowsBulletinsAreNewEpisodes() throws {
    for day in 1...2 {
      publish(["News", "Weather"].map { item($0, guid: "\($0)\(day)", date: "2021-01-0\(day)") })
      #expect(try load().count == 2 * day)
    }
  }

  @Test func anAddressThatMayBeAKeyIsKeptUntilItsFeedFallsBehind() throws {
    let address = "http://old.test/k3J9x0Qm7Zp2/feed"
    publish(weeks(1...2), at: address, announcing(Self.new))
    for last in 2...4 {
      publish(weeks(1...last), at: Self.new)
      try load(from: address)
      #expect(podcast?.address == (last < 4 ? address : Self.new))
    }
  }

  @Test func aRerunIsANewEpisode() throws {
    publish(weeks(1...2))
    try load()
    publish(["1", "2"].map { item("Week \($0)", guid: "again\($0)", date: "2022-01-0\($0)") })
    #expect(try load().count == 4)
  }

  @Test(arguments: [
    "<itunes:new-feed-url> \(new) </itunes:new-feed-url>",
    "<itunes:new-feed-url><![CDATA[//new.test/rss]]></itunes:new-feed-url>",
  ])
  func aFeedThatNamesItsNewAddressMoves(tag: String) throws {
    publish(weeks(1...2))
    let before = try load().map(\.id)
    publish(weeks(1...2), tag)
    try load()
    #expect(podcast?.address == Self.old && podcast?.problem == nil)
    publish(
      weeks(1...3).map { $0.replacing("<guid>", with: "<guid>n") }, at: Self.new,
      announcing(Self.new))
    let after = try load().map(\.id)
    #expect(podcast?.address == Self.new && after.count == 3 && after.starts(with: before))
  }

  @Test(arguments: ["another show", "points back", "public edition"])
  func anAnnouncedFeedThatIsNotTheShowIsIgnored(kind: String) throws {
    let address = kind == "public edition" ? Self.old + "?auth=k3J9x0Qm7Zp2" : Self.old
    publish(weeks(1...2), at: address, announcing(Self.new))
    let others = ["1", "2"].map { item("Other \($0)", guid: "w\($0)", date: "2019-05-0\($0)") }
    publish(
      kind == "another show" ? others : weeks(1...3), at: Self.new,
      kind == "points back" ? announcing(address) : "")
    #expect(
      try load(from: address).map(\.item.title) == ["Week 1", "Week 2"]
        && podcast?.address == address)
  }

  @Test(arguments: [("itunes", "Serial"), ("podcast", " serial ")])
  func aSerialGoesBySeasonAndNumber(prefix: String, type: String) throws {
    let listed = [
      ("2.1", 5), ("1.10", 2), ("1.2", 3), ("Trailer", 1), ("1.1", 7), ("Bonus", 6), ("2.2", 8),
    ]
    let items = listed.map { title, day in
      let numbers = zip(["season", "episode"], title.split(separator: ".").compactMap { Int($0) })
      let tags = numbers.map { "<\(prefix):\($0)>0\($1)</\(prefix):\($0)>" }
      return item(title, guid: title, date: "2021-01-0\(day)", tags.joined())
    }
    publish(items, "<itunes:type>\(type)</itunes:type>")
    #expect(
      try load().map(\.item.title) == ["Trailer", "1.1", "1.2", "1.10", "2.1", "Bonus", "2.2"])
    publish(items)
    #expect(try load().map(\.item.title) == listed.sorted { $0.1 < $1.1 }.map(\.0))
  }
}
