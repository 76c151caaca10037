import Core
package import Posix

/// One page of a podcast's feed, from RSS or Atom.
package struct FeedDocument: Equatable, Sendable {
  package var title: String
  /// Raw markup, for `RichText`.
  package var description: String
  package var picture: String?
  package var nextPage: String?
  /// Where the feed says that it has moved to.
  package var newAddress: String?
  /// The show is meant to be heard in the order of its seasons and numbers.
  package var isSerial = false
  /// In the file's order.
  package var episodes: [FeedItem]

  package init(
    title: String, description: String, picture: String?, nextPage: String?, episodes: [FeedItem]
  ) {
    self.title = title
    self.description = description
    self.picture = picture
    self.nextPage = nextPage
    self.episodes = episodes
  }

  /// Keeps the newest `episodeLimit` episodes. Relative addresses do not inherit the credentials
  /// in `address`: `WebAddress.sharingCredentials` adds them for a request. `known` are the podcast's
  /// episodes so far, by key.
  package init(
    parsing bytes: [UInt8], at address: String, contentType: String?, episodeLimit: Int,
    known: [String: FeedItem] = [:]
  ) throws(Failure) {
    guard let root = try Element.root(of: bytes, contentType: contentType) else {
      let isPage =
        Bytes(text: bytes.prefix(1024).lowercasedString).index(of: "<!doctype html") != nil
      throw Failure(isPage ? "it is a web page" : "it is neither RSS nor Atom")
    }
    guard root.name != "opml" else { throw Failure("it is an OPML list of feeds") }
    let inner = root.first("channel") { $0 }
    let channel = inner ?? root
    guard inner != nil || !root.children.isEmpty else { throw Failure("it has no channel") }
    let base = channel.base(within: root.base(within: WebAddress.base(from: address)))
    // RDF puts its items beside the channel.
    let entries = (channel.children + (inner == nil ? [] : root.children))
      .filter { $0.name == "item" || $0.name == "entry" }
    let episodes = EpisodeKeys.assign(
      to: entries.compactMap { $0.episode(within: base) }, known: known)
    self.init(
      title: channel.title, description: channel.markup,
      picture: channel.picture(within: base),
      nextPage: channel.first("link") {
        $0["rel"]?.lowercased() == "next" ? $0.address(within: base) : nil
      },
      episodes: Self.newest(max(episodeLimit, 0), of: episodes))
    newAddress = channel.first("itunes:new-feed-url", "newlocation") { $0.address(within: base) }
    isSerial = channel.first("itunes:type", as: \.text)?.lowercasedString == "serial"
  }

  /// The feed that a web page names in its `link` tags, preferring a podcast to comments.
  package static func link(inPage bytes: [UInt8], at address: String) -> String? {
    var base = WebAddress.base(from: address)
    var best: (rank: Int, address: String)?
    MarkupParser.parse(Bytes(text: String(guessing: bytes))) { event in
      guard case .start(let tag) = event, tag.name == "base" || tag.name == "link",
        let target = tag["href"].flatMap({ WebAddress.resolve($0, against: base) })
      else { return }
      if tag.name == "base" { base = WebAddress.base(from: target) }
      let type = Bytes(text: tag["type"]?.lowercased() ?? "")
      guard type.index(of: "/rss") != nil || type.index(of: "/atom+") != nil else { return }
      let words = Bytes(text: "\(tag["title"] ?? "") \(tag["href"] ?? "")".lowercased())
      let isPodcast = words.index(of: "podcast") != nil || words.index(of: "mp3") != nil
      let rank = words.index(of: "comment") != nil ? 0 : isPodcast ? 2 : 1
      if rank > best?.rank ?? -1 { best = (rank, target) }
    }
    return best?.address
  }

  private static func newest(_ limit: Int, of episodes: [FeedItem]) -> [FeedItem] {
    guard episodes.count > limit else { return episodes }
    let byAge = episodes.indices.sorted {
      (episodes[$1].published ?? .min, $0) < (episodes[$0].published ?? .min, $1)
    }
    return byAge.prefix(limit).sorted().map { episodes[$0] }
  }
}
