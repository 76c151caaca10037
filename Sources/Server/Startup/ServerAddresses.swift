import Core
import Transport

/// Where other devices can reach this server.
struct ServerAddresses {
  /// Containers, virtual machines and VPNs: a guest's phone is seldom on these.
  private static let virtualPrefixes = [
    "docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lxc", "lxd", "cni", "podman", "tun",
    "tap",
    "wg", "tailscale", "zt",
  ]

  let isSecure: Bool
  let port: Int
  /// As given with `--host`.
  let hostName: String?
  let boundAddress: String
  let interfaces: [InterfaceAddress]

  var scheme: String { isSecure ? "https" : "http" }
  /// The likeliest to work first, and never empty.
  var origins: [String] { hosts.map(origin) }
  var isLoopbackOnly: Bool { Self.isLoopback(boundAddress) }
  var isOffline: Bool { hosts == ["localhost"] }

  /// `base` ends in a slash.
  static func link(under base: String, room: RoomID, key: String) -> String {
    "\(base)r/\(room.text)#\(escaped(key))"
  }

  /// A host at the server's own keyboard has it open as localhost, which is no use to a guest.
  func shareable(_ base: String) -> String {
    let isLocal = ["localhost", "127.0.0.1", "::1"].contains { base == origin($0) + "/" }
    return isLocal && !isLoopbackOnly ? origins[0] + "/" : base
  }

  private var hosts: [String] {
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
    return kind + (virtualPrefixes.contains(where: candidate.interface.hasPrefix) ? 10 : 0)
  }

  private static func isLoopback(_ address: String) -> Bool {
    address.hasPrefix("127.") || address == "::1"
  }

  private func origin(_ host: String) -> String {
    "\(scheme)://\(host.contains(":") ? "[\(host)]" : host):\(port)"
  }

  private static func escaped(_ key: String) -> String {
    key.utf8.map { byte in
      let character = Character(Unicode.Scalar(byte))
      let isPlain = character.isLetter || character.isNumber || "-_".contains(character)
      return isPlain ? String(character) : "%" + String(byte, radix: 16, uppercase: true)
    }.joined()
  }
}
