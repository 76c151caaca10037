import Core
import Transport

/// Which pages may open a socket, call routes and load the client's modules.
struct OriginPolicy {
  private let allowed: Set<String>

  init(allowing origins: [String]) {
    allowed = Set(origins.map(Self.normalised))
  }

  /// Programs send no origin, and are not who this guards against.
  func allows(origin: String?, host: String?) -> Bool {
    guard let origin = origin.map(Self.normalised) else { return true }
    let own = host.map { host in ["http", "https"].map { Self.normalised("\($0)://\(host)") } }
    return allowed.contains(origin) || own?.contains(origin) == true
  }

  func check(_ request: HTTPRequest) throws(Refusal) {
    guard !allows(origin: request.headers[.origin], host: request.headers[.host]) else { return }
    throw Refusal(
      .forbiddenOrigin, "A page from another origin may connect only if --allow-origin names it.")
  }

  /// What a browser needs to see before it gives a response to a page from `origin`.
  func sharingHeaders(origin: String?) -> [(name: String, value: String)] {
    guard !allowed.isEmpty else { return [] }
    guard let origin = origin.map(Self.normalised), allowed.contains(origin) else {
      return [("Vary", "Origin")]
    }
    return [("Access-Control-Allow-Origin", origin), ("Vary", "Origin")]
  }

  /// The answer to a browser that asks before it calls, or nil if `request` is not that.
  func preflight(_ request: HTTPRequest) -> HTTPResponse? {
    guard request.method == "OPTIONS", let origin = request.headers[.origin],
      allowed.contains(Self.normalised(origin))
    else { return nil }
    let headers = [
      ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
      ("Access-Control-Allow-Headers", "Authorization, Content-Type"),
      ("Access-Control-Max-Age", "600"),
    ]
    return HTTPResponse(status: 204, headers: headers, body: [])
  }

  private static func normalised(_ origin: String) -> String {
    var text = origin.lowercased()
    if text.hasSuffix("/") { text.removeLast() }
    let defaultPort = text.hasPrefix("https:") ? ":443" : ":80"
    return text.hasSuffix(defaultPort) ? String(text.dropLast(defaultPort.count)) : text
  }
}
