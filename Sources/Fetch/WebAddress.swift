import CCurl
import Core

/// An HTTP or HTTPS address, as libcurl reads it, so that the two never disagree about its host.
struct WebAddress {
  let host: String
  private let scheme: String
  /// The scheme, host and port.
  private let origin: [String]
  /// With no user, password or fragment.
  private let bareText: String
  /// Still percent-encoded.
  private var login: String?

  /// Relative to `base`, if there is one.
  init?(_ bytes: some Collection<UInt8>, base: WebAddress? = nil) {
    let bytes = Array(bytes).trimmed
    guard !bytes.isEmpty, bytes.allSatisfy({ $0 >= 0x20 }), let url = curl_url() else { return nil }
    defer { curl_url_cleanup(url) }
    func part(_ name: CURLUPart) -> String? {
      var text: UnsafeMutablePointer<CChar>?
      defer { curl_free(text) }
      curl_url_get(url, name, &text, name == CURLUPART_PORT ? UInt32(CURLU_DEFAULT_PORT) : 0)
      return text.map { String(cString: $0) }
    }

    if let base { curl_url_set(url, CURLUPART_URL, base.bareText, 0) }
    // Real addresses hold spaces and accents, which a request line cannot.
    guard
      curl_url_set(url, CURLUPART_URL, bytes.percentEscaped(unless: \.isVisible), 0) == CURLUE_OK,
      let scheme = part(CURLUPART_SCHEME), ["http", "https"].contains(scheme),
      let host = part(CURLUPART_HOST), let port = part(CURLUPART_PORT)
    else { return nil }
    let (user, password) = (part(CURLUPART_USER), part(CURLUPART_PASSWORD))
    for name in [CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_FRAGMENT] {
      curl_url_set(url, name, nil, 0)
    }
    guard let bareText = part(CURLUPART_URL) else { return nil }
    (self.host, self.scheme, self.bareText) = (host, scheme, bareText)
    origin = [scheme, host.lowercased(), port]
    login = password.map { "\(user ?? ""):\($0)" } ?? user
  }

  /// With the user and password, so never for guests or logs.
  var text: String {
    guard let login else { return bareText }
    let rest = bareText.unicodeScalars.dropFirst("\(scheme)://".count)
    return "\(scheme)://\(login)@\(String(rest))"
  }

  /// With the user and password of `other` if the two share an origin, and else with none.
  func borrowingLogin(from other: WebAddress) -> WebAddress {
    var address = self
    address.login = origin == other.origin ? other.login : nil
    return address
  }
}
