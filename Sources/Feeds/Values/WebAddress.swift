import Addresses
import Core

/// Absolute http and https addresses, as the text that is stored.
package enum WebAddress {
  /// In bytes.
  private static let maxLength = 8192
  private static let maxBaseLength = 512
  private static let podcastSchemes: Set = ["feed", "itpc", "pcast", "podcast"]

  /// Nil unless the result is an http or https address. Drops the fragment, encodes what cannot be
  /// sent, and leaves the rest as written, because hosts sign their addresses.
  package static func resolve(_ reference: String, against base: String?) -> String? {
    let text = Bytes(text: reference).trimmed.prefix { $0 != "#" }
      .filter { !$0.isAny(of: "\t\r\n") }[...]
    guard text.count <= maxLength else { return nil }
    guard scheme(of: text) == nil else { return absolute(text) }
    let url = HTTPURL(text, base: base.flatMap { HTTPURL($0.utf8) })
    return url.flatMap { absolute(Bytes(text: $0.text)) }
  }

  /// Reads what a person pastes: an address, one with a podcast app's scheme, or a host and path.
  package static func typed(_ text: String) -> String? {
    var rest = Bytes(text: text).trimmed
    if let scheme = scheme(of: rest), podcastSchemes.contains(scheme) {
      rest = rest.dropFirst(scheme.utf8.count + 1).drop { $0 == "/" }
    }
    let authority = rest.prefix { !$0.isAny(of: "/?#") }
    if rest[authority.endIndex...].begins(with: "//"), authority.last == UInt8(ascii: ":") {
      return resolve(rest.string, against: nil)
    }
    // A lone word, an e-mail address or "mailto:…" is not a host.
    let host = withoutCredentials(authority.string).lowercased()
    let isEmailAddress = authority.index(of: "@") != nil && authority.endIndex == rest.endIndex
    let isWord = host != "localhost" && !host.dropLast().contains { $0 == "." || $0 == ":" }
    return isEmailAddress || isWord ? nil : resolve("https://" + rest.string, against: nil)
  }

  /// Works on the text alone, because addresses that libcurl refuses are shown and logged too.
  package static func withoutCredentials(_ address: String) -> String {
    let text = Bytes(text: address)
    let start = text.index(of: "://").map { $0 + 3 } ?? 0
    let authority = text[start...].prefix { !$0.isAny(of: "/?#") }
    guard let sign = authority.lastIndex(where: { $0 == "@" }) else { return address }
    return (text[..<start] + text[(sign + 1)...]).string
  }

  /// In lower case and without the port. Empty if `address` is not a web address.
  package static func host(of address: String) -> String {
    HTTPURL(address.utf8)?.lowercasedHost ?? ""
  }

  /// Adds the feed's user and password, only if the address is on the feed's own server.
  package static func sharingCredentials(_ address: String, from feed: String) -> String {
    guard let url = HTTPURL(address.utf8), url.credentials == nil, let feed = HTTPURL(feed.utf8)
    else { return address }
    let shared = url.withCredentials(from: feed)
    return shared.credentials == nil ? address : shared.text
  }

  /// The base for a document's relative addresses. Each of them repeats it, so its length is
  /// limited.
  static func base(from address: String) -> String? {
    let base = Bytes(text: withoutCredentials(address))
    return [base, base.prefix { $0 != "?" }].first { $0.count <= maxBaseLength }?.string
  }

  /// Any scheme, in lower case. libcurl cannot parse `mailto:` or `feed:`, which have no slashes.
  static func scheme(of text: Bytes) -> String? {
    let name = text.prefix { $0.isAlphanumeric || $0.isAny(of: "+-.") }
    guard name.first?.isLetter == true, text[name.endIndex...].begins(with: ":") else { return nil }
    return name.lowercasedString
  }

  /// Keeps the spelling of a valid address. libcurl's own would add a slash to a bare host, and
  /// then no longer equal the address that a subscription has stored.
  private static func absolute(_ text: Bytes) -> String? {
    guard let url = HTTPURL(text) else { return nil }
    let rest = text.dropFirst(url.scheme.utf8.count)
    // libcurl also takes one or three slashes, which would defeat `withoutCredentials`. Browsers
    // end the host at a backslash, and libcurl does not.
    guard rest.begins(with: "://"), !rest.begins(with: ":///"),
      url.credentials?.utf8.contains(UInt8(ascii: "\\")) != true
    else { return nil }
    // Escaping would make an international host name unreadable.
    return url.host.utf8.allSatisfy(\.isVisible)
      ? url.scheme + rest.escapedForRequestLine : url.text
  }
}

extension HTTPURL {
  /// Only ASCII letters change.
  var lowercasedHost: String { Bytes(text: host).lowercasedString }

  /// In lower case, and empty if there is none.
  var fileExtension: String {
    let path = Bytes(text: path)
    guard let dot = path.lastIndex(where: { $0.isAny(of: "./") }), path[dot] == "." else {
      return ""
    }
    return path[(dot + 1)...].lowercasedString
  }
}
