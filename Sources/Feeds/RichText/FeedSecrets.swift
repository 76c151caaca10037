import Addresses
import Core

/// The parts of a feed's address that may open it. A private feed often quotes them in its own
/// descriptions, which guests can read.
package struct FeedSecrets: Sendable {
  private static let placeholder = "[hidden]"
  private static let maxKeys = 32
  /// Parameters that only choose a kind of feed.
  private static let publicParameters: Set = ["feed", "format", "type"]

  /// Both are percent-decoded and in lower case. A location is a host and a path.
  private var keys: [Bytes] = []
  private var locations: [Bytes] = []

  package init() {}

  /// `feeds` are the addresses of one feed, and `title` is its show's. `audio` is the address of the
  /// episode that is being described, which has a key of its own.
  package init(feeds: [String], title: String, audio: String? = nil) {
    let urls = feeds.compactMap { HTTPURL($0.utf8) }
    keys = urls.flatMap { Self.keys(in: $0, title: title).prefix(Self.maxKeys) }.map(Self.plain)
    let privateAudio = keys.isEmpty ? nil : audio.flatMap { HTTPURL($0.utf8) }
    for url in urls + [privateAudio].compactMap(\.self) where url.path != "/" {
      let path = Bytes(text: url.path).dropLast(url.path.hasSuffix("/") ? 1 : 0)
      for origin in [url.host, ":\(url.port)"] {
        locations.append(Self.plain(Bytes(text: origin) + path))
      }
    }
  }

  /// Whether `address` lacks any of the keys.
  package func areLost(in address: String) -> Bool {
    let plain = Self.plain(Bytes(text: address))
    return keys.contains { plain.firstRange(of: $0) == nil }
  }

  /// `text`, with a placeholder for each word that holds a secret.
  package func hidden(in text: String) -> String { hidden(in: Bytes(text: text)).string }

  func hidden(in span: Span) -> Span {
    let isLinkSecret = span.href.map { isRevealed(by: Bytes(text: $0)) } ?? false
    return Span(text: hidden(in: span.text), href: isLinkSecret ? nil : span.href, time: span.time)
  }

  private func hidden(in text: Bytes) -> Bytes {
    guard isRevealed(by: text) else { return text }
    var shown = Bytes()
    var rest = text
    while !rest.isEmpty {
      let word = rest.prefix { !$0.isSpace }
      let space = rest[word.endIndex...].prefix(while: \.isSpace)
      shown += isRevealed(by: word) ? Bytes(text: Self.placeholder) : word
      shown += space
      rest = rest[space.endIndex...]
    }
    return shown
  }

  private func isRevealed(by text: Bytes) -> Bool {
    guard !keys.isEmpty || !locations.isEmpty else { return false }
    let plain = Self.plain(text)
    if keys.contains(where: { plain.firstRange(of: $0) != nil }) { return true }
    // A page that lies below the feed's path is not the feed.
    return locations.flatMap { plain.ranges(of: $0) }.contains { range in
      let rest = plain[range.upperBound...].drop { $0 == "/" }
      return rest.first?.isAlphanumeric != true
    }
  }

  private static func keys(in url: HTTPURL, title: String) -> [Bytes] {
    let credentials = Bytes(text: url.credentials ?? "").split(maxSplits: 1) { $0 == ":" }
    var found = credentials.suffix(1).filter { $0.count >= 4 }
    found += credentials.dropLast().filter(looksLikeKey)
    for parameter in Bytes(text: url.query ?? "").split(whereSeparator: { $0 == "&" }) {
      let parts = parameter.split(maxSplits: 1) { $0 == "=" }
      guard let name = parts.first, let value = parts.last, value.count >= 4,
        !publicParameters.contains(name.lowercasedString)
      else { continue }
      found.append(looksLikeKey(value) ? value : parameter)
    }
    // A public feed's path often spells its show's name.
    let name = plain(Bytes(text: title)).filter(\.isAlphanumeric)
    let segments = Bytes(text: url.path).split { $0.isAny(of: "/.") }
    return found
      + segments.filter {
        looksLikeKey($0) && !name.starts(with: plain($0).filter(\.isAlphanumeric))
      }
  }

  /// Links for podcast apps carry the address percent-encoded, and sometimes twice.
  private static func plain(_ text: Bytes) -> Bytes {
    PercentCoding.decode(PercentCoding.decode(text)).map(\.lowercased)[...]
  }

  /// Words and titles are short, or have hyphens between them.
  private static func looksLikeKey(_ text: Bytes) -> Bool {
    (text.count >= 8 && text.contains(where: \.isDigit))
      || (text.count >= 16 && !text.contains { $0 == "-" })
  }
}
