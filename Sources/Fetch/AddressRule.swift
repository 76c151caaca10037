import Addresses

/// Which IP addresses a stranger's feed may send the server to.
package enum AddressRule {
  private static let specialIPv4 = ranges(
    "0.0.0.0/8",  // This network
    "10.0.0.0/8",  // Private
    "100.64.0.0/10",  // Carrier-grade NAT
    "127.0.0.0/8",  // Loopback
    "169.254.0.0/16",  // Link-local
    "172.16.0.0/12",  // Private
    "192.0.0.0/24",  // Protocol assignments
    "192.0.2.0/24",  // Documentation
    "192.88.99.0/24",  // 6to4 relays
    "192.168.0.0/16",  // Private
    "198.18.0.0/15",  // Benchmarks
    "198.51.100.0/24",  // Documentation
    "203.0.113.0/24",  // Documentation
    "224.0.0.0/3"  // Multicast, reserved and broadcast
  )

  /// Loopback, the local ranges, multicast and IPv4-compatible addresses all lie outside it.
  private static let globalIPv6 = ranges("2000::/3")

  private static let specialIPv6 = ranges(
    "2001::/23",  // Protocol assignments, Teredo among them
    "2001:db8::/32",  // Documentation
    "3fff::/20"  // Documentation
  )

  /// In these ranges an IPv4 address follows the prefix, and the packets end up there.
  private static let embeddingIPv4 = ranges(
    "64:ff9b::/96",  // NAT64
    "2002::/16"  // 6to4
  )

  /// `address` is 4 or 16 bytes in network order. Anything else is not public.
  package static func isPublic(_ address: [UInt8]) -> Bool {
    IPAddress(bytes: address).map { isPublic($0) } ?? false
  }

  private static func isPublic(_ address: IPAddress) -> Bool {
    func isIn(_ ranges: [AddressRange]) -> Bool { ranges.contains { $0.contains(address) } }
    if address.isIPv4 { return !isIn(specialIPv4) }
    if let range = embeddingIPv4.first(where: { $0.contains(address) }) {
      let embedded = UInt32(truncatingIfNeeded: address.bits >> (range.hostBits - 32))
      return isPublic(IPAddress(ipv4: embedded))
    }
    return isIn(globalIPv6) && !isIn(specialIPv6)
  }

  /// Traps on a mistyped constant, because skipping it would open that range.
  private static func ranges(_ texts: String...) -> [AddressRange] {
    texts.map { text in
      guard let range = AddressRange(text) else { preconditionFailure("\(text) is no range") }
      return range
    }
  }
}
