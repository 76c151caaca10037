import Core
import Transport

/// What the terminal shows at start-up: the first room's links, and what to try if they fail.
struct Banner {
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

  func text(room: RoomID, listenKey: String, djKey: String, adminToken: String) -> String {
    let hosts = hosts
    func link(_ key: String) -> String { "\(origin(hosts[0]))/r/\(room.text)#\(Self.escaped(key))" }
    var lines = [
      "Tutti is playing. Open a link on every device:", "",
      "  Listener  \(link(listenKey))", "  DJ        \(link(djKey))",
      "  Admin     \(link(adminToken))", "",
    ]
    if hosts.count > 1 {
      lines.append("Also at: " + hosts.dropFirst().map(origin).joined(separator: "  "))
    }
    if Self.isLoopback(boundAddress) {
      lines.append("Only this machine can open these links. Leave out --host to let others in.")
    } else if hosts == ["localhost"] {
      lines.append("This machine is not on a network, so no other device can open these links yet.")
    } else {
      lines.append(
        "If a link does not open, check that the device is on the same network (not a guest")
      let alternative = hosts.count > 1 ? ", or try another address above" : ""
      lines.append("Wi-Fi) and that no firewall blocks TCP port \(port)\(alternative).")
    }
    return (lines + ["Press Ctrl-C to stop.", ""]).joined(separator: "\n")
  }

  /// The likeliest to work first, and never empty.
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
    "\(isSecure ? "https" : "http")://\(host.contains(":") ? "[\(host)]" : host):\(port)"
  }

  private static func escaped(_ key: String) -> String {
    key.utf8.map { byte in
      let character = Character(Unicode.Scalar(byte))
      let isPlain = character.isLetter || character.isNumber || "-_".contains(character)
      return isPlain ? String(character) : "%" + String(byte, radix: 16, uppercase: true)
    }.joined()
  }
}
