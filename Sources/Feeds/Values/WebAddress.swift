import Core

/// Absolute http and https addresses, as text.
package enum WebAddress {
  /// In bytes.
  private static let lengthLimit = 8192
  private static let baseLimit = 512
  private static let podcastSchemes: Set = ["feed", "itpc", "pcast", "podcast"]

  /// Nil unless the result is an http or https address. Drops the fragment, encodes what cannot be
  /// sent, and leaves the rest as written, because hosts sign their addresses.
  package static func resolve(_ reference: String, against base: String?) -> String? {
    let text = Bytes(text: reference).trimmed.prefix { $0 != "#" }
      .filter { !$0.isAny(of: "\t\r\n") }[...]
    guard !text.isEmpty, text.count <= lengthLimit else { return nil }
    if AddressParts.scheme(of: text) != nil { return AddressParts(text)?.text }
    guard var parts = base.flatMap(AddressParts.init) else { return nil }
    if text.begins(with: "//") { return AddressParts("\(parts.scheme):\(text.string)")?.text }
    let path = text.prefix { $0 != "?" }
    parts.query = text[path.endIndex...]
    if !path.isEmpty {
      let folder = parts.path.lastIndex { $0 == "/" }.map { parts.path[...$0] } ?? Bytes(text: "/")
      parts.path = withoutDotSegments(path.begins(with: "/") ? path : folder + path)
    }
    return parts.path.count <= lengthLimit ? parts.text : nil
  }

  /// What a person pastes: also a podcast app's scheme, or a bare host and path.
  package static func typed(_ text: String) -> String? {
    var rest = Bytes(text: text).trimmed
    if let scheme = AddressParts.scheme(of: rest), podcastSchemes.contains(scheme) {
      rest = rest.dropFirst(scheme.utf8.count + 1).drop { $0 == "/" }
    }
    let authority = rest.prefix { !$0.isAny(of: "/?#") }
    if rest[authority.endIndex...].begins(with: "//"), authority.last == UInt8(ascii: ":") {
      return resolve(rest.string, against: nil)
    }
    // A lone word, an e-mail address or "mailto:…" is not a host.
    guard let parts = AddressParts("https://" + rest.string),
      parts.host.contains(".") || parts.host == "localhost" || parts.port != nil,
      parts.credentials == nil || authority.endIndex < rest.endIndex
    else { return nil }
    return resolve(parts.text, against: nil)
  }

  /// Also for text that is no valid address, since that gets logged too.
  package static func withoutCredentials(_ address: String) -> String {
    let text = Bytes(text: address)
    let start = text.index(of: "://").map { $0 + 3 } ?? 0
    let authority = text[start...].prefix { !$0.isAny(of: "/?#") }
    guard let sign = authority.lastIndex(where: { $0 == "@" }) else { return address }
    return (text[..<start] + text[(sign + 1)...]).string
  }

  /// In lower case and without the port. Empty if `address` is not a web address.
  package static func host(of address: String) -> String { AddressParts(address)?.host ?? "" }

  /// Adds the feed's user and password, only if scheme, host and port are the same.
  package static func sharingCredentials(_ address: String, from feed: String) -> String {
    guard var parts = AddressParts(address), parts.credentials == nil,
      let feed = AddressParts(feed), feed.credentials != nil, parts.origin == feed.origin
    else { return address }
    parts.credentials = feed.credentials
    return parts.text
  }

  /// What a document's relative addresses need of its own. Each of them repeats it, so it is short.
  static func base(from address: String) -> String? {
    let base = Bytes(text: withoutCredentials(address))
    return [base, base.prefix { $0 != "?" }].first { $0.count <= baseLimit }?.string
  }

  private static func withoutDotSegments(_ path: Bytes) -> Bytes {
    let segments = path.dropFirst().split(omittingEmptySubsequences: false) { $0 == "/" }
    var kept: [Bytes] = []
    for (index, segment) in segments.enumerated() {
      guard (1...2).contains(segment.count), segment.allSatisfy({ $0 == "." }) else {
        kept.append(segment)
        continue
      }
      if segment.count == 2 { _ = kept.popLast() }
      if index == segments.count - 1 { kept.append([]) }
    }
    return Bytes(text: "/") + kept.joined(separator: "/".utf8)
  }
}
