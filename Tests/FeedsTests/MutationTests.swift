import Core
import Feeds
import Testing

struct MutationTests {
  private static let fragments = [
    "<", ">", "&", "\"", "'", "</", "<![CDATA[", "]]>", "<!--", "<item>", "&#xD800;", ":", "-", ".",
    "99999999999999999999", "<li>", "</ul>", "<ul>", "http://", "@", "\u{FFFF}", " xmlns:xml=''",
  ]

  /// Too deep, too many attributes, and too many names.
  private static let excesses: [String] = [
    String(repeating: "<a1>", count: 5000), "<a \((0..<3000).map { "a\($0) " }.joined())/>",
    (0..<8000).map { "<a\($0)/>" }.joined(),
  ]

  @Test func nothingTraps() {
    var random = SeededRandom(seed: 7)
    for _ in 0..<500 {
      var bytes = Array(fullFeed.utf8)
      for _ in 0..<8 {
        let index = Int.random(in: 0..<bytes.count, using: &random)
        switch random.next() % 3 {
        case 0: bytes[index] = UInt8.random(in: 0...255, using: &random)
        case 1: bytes.removeSubrange(index..<min(index + 6, bytes.count))
        default:
          bytes.insert(
            contentsOf: (Self.fragments.randomElement(using: &random) ?? "").utf8, at: index)
        }
      }
      let keys = (try? parse(bytes))?.episodes.map(\.key) ?? []
      #expect(Set(keys).count == keys.count)
      let piece = String(decoding: bytes.suffix(Int(random.next() % 700)), as: UTF8.self)
      _ = RichText(markup: piece)
      _ = WebAddress.typed(String(piece.prefix(20)))
      _ = FeedDocument.link(inPage: bytes, at: piece)
    }
  }

  @Test(arguments: excesses.indices)
  func stopsAtMarkupThatWouldTakeQuadraticTime(index: Int) throws {
    let items = ["<title>A</title>", Self.excesses[index], "<title>B</title>"]
    let feed = try parse(rss(items.map { "<item>\($0)</item>" }.joined()))
    #expect(feed.episodes.map(\.title) == ["A"])
  }

  @Test func survivesExtremes() throws {
    let deep = String(repeating: "<ul>", count: 20000)
    #expect(try parse(rss("<title>T</title>" + deep)).title == "T")
    #expect(RichText(markup: deep).plain == "")
    #expect(isoDate(.min) == "0001-01-01T00:00:00Z" && isoDate(.max) == "9999-12-31T23:59:59Z")
  }
}
