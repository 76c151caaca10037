import CCurl
import Core

/// An http or https URL, parsed by libcurl. Every check of a host therefore sees the host that
/// libcurl will connect to.
package struct HTTPURL: Sendable {
  /// In lower case.
  package let scheme: String
  /// In the case that was written. An IPv6 address keeps its brackets.
  package let host: String
  /// The scheme's default if the URL names none.
  package let port: UInt16
  /// Percent-encoded. It starts with a slash.
  package let path: String
  /// Percent-encoded, without the question mark.
  package let query: String?
  /// `user` or `user:password`, percent-encoded.
  package private(set) var credentials: String?
  private let textWithoutCredentials: String

  /// Resolves `reference` against `base`, if there is one. The fragment is dropped.
  package init?(_ reference: some Collection<UInt8>, base: HTTPURL? = nil) {
    let bytes = Self.escapingLogin(in: Array(Array(reference).trimmed))
    guard !bytes.isEmpty, bytes.allSatisfy({ $0 >= 0x20 }), let url = curl_url() else { return nil }
    defer { curl_url_cleanup(url) }
    func part(_ name: CURLUPart) -> String? {
      var text: UnsafeMutablePointer<CChar>?
      defer { curl_free(text) }
      curl_url_get(url, name, &text, name == CURLUPART_PORT ? UInt32(CURLU_DEFAULT_PORT) : 0)
      return text.map { String(cString: $0) }
    }

    if let base { curl_url_set(url, CURLUPART_URL, base.textWithoutCredentials, 0) }
    // Episode keys hash the path of an absolute URL, so its dot segments must stay.
    let flags = base == nil ? UInt32(CURLU_PATH_AS_IS) : 0
    let status = curl_url_set(url, CURLUPART_URL, bytes.escapedForRequestLine, flags)
    guard status == CURLUE_OK,
      let scheme = part(CURLUPART_SCHEME), ["http", "https"].contains(scheme),
      let host = part(CURLUPART_HOST), let port = part(CURLUPART_PORT).flatMap({ UInt16($0) })
    else { return nil }
    self.scheme = scheme
    self.host = host
    self.port = port
    path = part(CURLUPART_PATH) ?? "/"
    query = part(CURLUPART_QUERY)
    let user = part(CURLUPART_USER)
    credentials = part(CURLUPART_PASSWORD).map { "\(user ?? ""):\($0)" } ?? user

    for name in [CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_FRAGMENT] {
      curl_url_set(url, name, nil, 0)
    }
    guard let text = part(CURLUPART_URL) else { return nil }
    textWithoutCredentials = text
  }

  /// The whole URL. It includes the credentials, so never show it to guests or log it.
  package var text: String {
    guard let credentials else { return textWithoutCredentials }
    let rest = textWithoutCredentials.unicodeScalars.dropFirst("\(scheme)://".count)
    return "\(scheme)://\(credentials)@\(String(rest))"
  }

  /// A URL without credentials takes those of `other` if it has the same scheme, host and port, or
  /// if it is the same host over https where `other` used http.
  package func withCredentials(from other: HTTPURL) -> HTTPURL {
    let isSameService = scheme == other.scheme ? port == other.port : scheme == "https"
    guard credentials == nil, isSameService, host.lowercased() == other.host.lowercased() else {
      return self
    }
    var url = self
    url.credentials = other.credentials
    return url
  }

  /// A user name may be an e-mail address. Browsers start the host after the last `@`, and libcurl
  /// after the first, so all but the last are escaped.
  private static func escapingLogin(in bytes: [UInt8]) -> [UInt8] {
    let slash = UInt8(ascii: "/")
    let sign = UInt8(ascii: "@")
    guard let first = bytes.firstIndex(where: "/?#".utf8.contains),
      bytes[first...].starts(with: [slash, slash])
    else { return bytes }
    let authority = bytes[(first + 2)...].prefix { !"/?#".utf8.contains($0) }
    guard let last = authority.lastIndex(of: sign) else { return bytes }
    return bytes[..<last].flatMap { $0 == sign ? Array("%40".utf8) : [$0] } + bytes[last...]
  }
}
