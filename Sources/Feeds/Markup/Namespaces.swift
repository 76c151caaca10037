/// The XML namespaces in scope at one element. Each vocabulary gets one canonical prefix, whatever
/// a feed calls it and however it spells the URI.
struct Namespaces {
  /// Parts of URIs that survive the usual mistakes in case, scheme, version and final slash.
  /// RSS and Atom share the empty prefix: where their names meet, they mean the same.
  private static let vocabularies: [(uriPart: StaticString, prefix: String)] = [
    ("itunes.com", "itunes:"), ("search.yahoo.com/mrss", "media:"), ("media-rss", "media:"),
    ("podcastindex", "podcast:"), ("simple-chapters", "psc:"), ("modules/content", "content:"),
    ("purl.org/dc/", "dc:"), ("play-podcasts", "googleplay:"), ("w3.org/2005/atom", ""),
    ("purl.org/atom", ""), ("purl.org/rss/1.0", ""),
  ]
  /// Each element that declares a namespace copies the table.
  private static let maxPrefixes = 64

  /// The canonical prefix for each written one. Both end in a colon, or are empty.
  private var prefixes = ["atom:": ""]

  func adding(declarationsIn tag: Tag) -> Namespaces {
    var scope = self
    for (name, value) in tag.attributes where name == "xmlns" || name.hasPrefix("xmlns:") {
      guard scope.prefixes.count < Self.maxPrefixes else { break }
      let written = name == "xmlns" ? "" : name.localName + ":"
      let uri = Bytes(text: value.lowercased())
      let known = Self.vocabularies.first { uri.index(of: $0.uriPart) != nil }
      scope.prefixes[written] = known?.prefix ?? (written == "atom:" ? "" : nil)
    }
    return scope
  }

  /// An unknown or undeclared namespace keeps the prefix that was written.
  func canonicalName(of name: String) -> String {
    let localName = name.localName
    let written = String(name.dropLast(localName.count))
    return (prefixes[written] ?? written) + localName
  }
}

extension String {
  /// An XML name without its prefix.
  var localName: String {
    utf8.lastIndex { $0 == ":" }.map { String(self[utf8.index(after: $0)...]) } ?? self
  }
}
