import Core
import Transport

/// Where other devices can reach this server.
struct ServerAddresses: Sendable {
  /// Containers, virtual machines and VPNs: a guest's phone is seldom on these.
  private static let virtualPrefixes = [
    "docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman", "tun",
    "tap",
    "wg", "tailscale", "zt",
  ]

  /// At least one of these two is set.
  let plainPort: Int?
  let securePort: Int?
  /// As given with `--host`.
  let hostName: String?
  let boundAddress: String
  var interfaces: [InterfaceAddress]
  let publicURL: ServerAddress?
  let isSelfSigned: Bool

  /// The port for guests.
  var port: Int { plainPort ?? securePort ?? 0 }
  /// The port for https, where that is served beside plain http.
  var secondPort: Int? { plainPort == nil ? nil : securePort }
  /// Never empty. The origin that is likeliest to work comes first.
  var origins: [String] { hosts.map(origin) }
  var secondOrigin: String? {
    secondPort.map { ServerAddress.origin(isSecure: true, host: hosts[0]) + ":\($0)" }
  }
  /// What links start with when nothing says otherwise. Like every base, it ends in a slash.
  var base: String { (publicURL?.url ?? origins[0]) + "/" }
  var isLoopbackOnly: Bool { Self.isLoopback(boundAddress) }
  var isOffline: Bool { hosts == ["localhost"] }

  static func link(under base: String, room: RoomID, key: String) -> String {
    "\(base)r/\(room.text)#\(key.percentEscaped)"
  }

  /// What to give a guest, for someone who has the server open at `base`. That may be localhost,
  /// which is no use to others, or a self-signed port, which greets them with a warning.
  func shareable(_ base: String) -> String {
    guard publicURL == nil else { return self.base }
    guard let given = ServerAddress(base), given.path.isEmpty,
      Int(given.port) == (given.isSecure ? securePort : plainPort)
    else { return base }
    if given.host == "localhost" || Self.isLoopback(given.host), !isLoopbackOnly {
      return self.base
    }
    return isSelfSigned && Int(given.port) == secondPort ? origin(given.host) + "/" : base
  }

  /// What a self-signed certificate must cover. IPv6 and virtual addresses come and go too often.
  var lastingHosts: [String] {
    let passing = interfaces.filter { $0.address.contains(":") || Self.isVirtual($0) }.map(
      \.address)
    return [publicURL?.host].compactMap(\.self)
      + hosts.filter { $0 == hosts[0] || !passing.contains($0) }
  }

  var hosts: [String] {
    guard boundAddress == "::" || boundAddress == "0.0.0.0" else {
      return [hostName ?? boundAddress]
    }
    let usable = interfaces.filter {
      // A link-local IPv6 address needs a zone, which browsers do not take.
      !$0.address.hasPrefix("fe80") && (boundAddress == "::" || !$0.address.contains(":"))
    }
    return usable.sorted { Self.rank($0) < Self.rank($1) }.map(\.address) + ["localhost"]
  }

  private static func rank(_ candidate: InterfaceAddress) -> Int {
    let address = candidate.address
    let octets = address.split(separator: ".").compactMap { Int($0) }
    let isPrivate =
      octets.first == 10 || (octets.count == 4 && octets[0] == 172 && (16...31).contains(octets[1]))
    let kind =
      if address.hasPrefix("192.168.") { 0 } else if isPrivate {
        1
      } else if address.hasPrefix("169.254.") { 4 } else if address.contains(":") { 3 } else { 2 }
    return kind + (isVirtual(candidate) ? 10 : 0)
  }

  private static func isVirtual(_ candidate: InterfaceAddress) -> Bool {
    virtualPrefixes.contains(where: candidate.interface.hasPrefix)
  }

  static func isLoopback(_ address: String) -> Bool {
    address.hasPrefix("127.") || address == "::1"
  }

  func origin(_ host: String) -> String {
    ServerAddress.origin(isSecure: plainPort == nil, host: host) + ":\(port)"
  }
}
