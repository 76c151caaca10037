import Core

/// An http or https address, taken apart. It has no fragment.
struct AddressParts {
  let scheme: String
  var credentials: Bytes?
  /// In lower case.
  let host: String
  let port: UInt16?
  var path: Bytes
  /// With its question mark.
  var query: Bytes
  private let hostAndPort: Bytes

  init?(_ address: String) { self.init(Bytes(text: address)) }

  init?(_ text: Bytes) {
    guard let scheme = Self.scheme(of: text), scheme == "http" || scheme == "https",
      text.dropFirst(scheme.utf8.count).begins(with: "://")
    else { return nil }
    let rest = text.dropFirst(scheme.utf8.count + 3).prefix { $0 != "#" }
    let authority = rest.prefix { !$0.isAny(of: "/?") }
    let sign = authority.lastIndex { $0 == "@" }
    hostAndPort = sign.map { authority[($0 + 1)...] } ?? authority
    let nameEnd = hostAndPort.firstIndex { $0 == "]" } ?? hostAndPort.startIndex
    let colon = hostAndPort[nameEnd...].firstIndex { $0 == ":" } ?? hostAndPort.endIndex
    let (name, digits) = (hostAndPort[..<colon], hostAndPort[colon...].dropFirst())
    port = digits.number.flatMap(UInt16.init(exactly:))
    // Browsers end the host at a backslash and libcurl does not.
    guard !name.isEmpty, port != nil || digits.isEmpty, authority.index(of: "\\") == nil,
      name.allSatisfy({ $0.isAlphanumeric || $0 >= 0x80 || $0.isAny(of: ".-_[]:") })
    else { return nil }
    self.scheme = scheme
    credentials = sign.map { authority[..<$0] }
    host = name.lowercasedString
    path = rest[authority.endIndex...].prefix { $0 != "?" }
    query = rest[path.endIndex...]
  }

  static func scheme(of text: Bytes) -> String? {
    let name = text.prefix { $0.isAlphanumeric || $0.isAny(of: "+-.") }
    guard name.first?.isLetter == true, text[name.endIndex...].begins(with: ":") else { return nil }
    return name.lowercasedString
  }

  /// Percent-encodes spaces, control characters and all that is not ASCII.
  static func encoding(_ text: Bytes) -> String {
    text.percentEscaped(unless: \.isVisible)
  }

  var origin: String { "\(scheme)://\(host):\(port ?? (scheme == "https" ? 443 : 80))" }

  var text: String {
    let user = credentials.map { Self.encoding($0) + "@" } ?? ""
    return "\(scheme)://\(user)\(hostAndPort.string)\(Self.encoding(path + query))"
  }

  /// In lower case, and empty if there is none.
  var fileExtension: String {
    guard let dot = path.lastIndex(where: { $0.isAny(of: "./") }), path[dot] == "." else {
      return ""
    }
    return path[(dot + 1)...].lowercasedString
  }
}
