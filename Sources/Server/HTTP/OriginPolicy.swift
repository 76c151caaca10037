/// Which pages may open a socket.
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

  private static func normalised(_ origin: String) -> String {
    var text = origin.lowercased()
    if text.hasSuffix("/") { text.removeLast() }
    let defaultPort = text.hasPrefix("https:") ? ":443" : ":80"
    return text.hasSuffix(defaultPort) ? String(text.dropLast(defaultPort.count)) : text
  }
}
