/// Gives each vocabulary one prefix, whatever a feed calls it and however it spells the URI.
enum Namespace {
  /// Parts of URIs that survive the usual slips of case, scheme, version and final slash.
  /// RSS and Atom share the empty prefix: where their names meet, they mean the same.
  private static let marks: [(part: StaticString, prefix: String)] = [
    ("itunes.com", "itunes:"), ("search.yahoo.com/mrss", "media:"), ("media-rss", "media:"),
    ("podcastindex", "podcast:"), ("simple-chapters", "psc:"), ("modules/content", "content:"),
    ("purl.org/dc/", "dc:"), ("play-podcasts", "googleplay:"), ("w3.org/2005/atom", ""),
    ("purl.org/atom", ""), ("purl.org/rss/1.0", ""),
  ]

  /// An unknown or undeclared namespace goes by the prefix that was written.
  static func prefix(uri: String?, written: String?) -> String {
    let uri = Bytes(text: uri?.lowercased() ?? "")
    if let mark = marks.first(where: { uri.index(of: $0.part) != nil }) { return mark.prefix }
    guard let written, written != "atom" else { return "" }
    return written + ":"
  }
}
