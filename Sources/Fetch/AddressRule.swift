/// Which IP addresses a stranger's feed may send the server to.
package enum AddressRule {
  private struct Block {
    let prefix: [UInt8]
    let bits: Int

    func contains(_ address: [UInt8]) -> Bool {
      (0..<bits).allSatisfy { bit in
        let expected = bit / 8 < prefix.count ? prefix[bit / 8] : 0
        return (address[bit / 8] ^ expected) & (0x80 >> UInt8(bit % 8)) == 0
      }
    }
  }

  private static let specialIPv4 = [
    Block(prefix: [0], bits: 8),  // This network
    Block(prefix: [10], bits: 8),  // Private
    Block(prefix: [100, 64], bits: 10),  // Carrier-grade NAT
    Block(prefix: [127], bits: 8),  // Loopback
    Block(prefix: [169, 254], bits: 16),  // Link-local
    Block(prefix: [172, 16], bits: 12),  // Private
    Block(prefix: [192, 0, 0], bits: 24),  // Protocol assignments
    Block(prefix: [192, 0, 2], bits: 24),  // Documentation
    Block(prefix: [192, 88, 99], bits: 24),  // 6to4 relays
    Block(prefix: [192, 168], bits: 16),  // Private
    Block(prefix: [198, 18], bits: 15),  // Benchmarks
    Block(prefix: [198, 51, 100], bits: 24),  // Documentation
    Block(prefix: [203, 0, 113], bits: 24),  // Documentation
    Block(prefix: [224], bits: 3),  // Multicast, reserved and broadcast
  ]

  /// Loopback, the local ranges, multicast and IPv4-compatible addresses all lie outside it.
  private static let globalIPv6 = Block(prefix: [0x20], bits: 3)

  private static let specialIPv6 = [
    Block(prefix: [0x20, 0x01], bits: 23),  // Protocol assignments, Teredo among them
    Block(prefix: [0x20, 0x01, 0x0d, 0xb8], bits: 32),  // Documentation
    Block(prefix: [0x3f, 0xff], bits: 20),  // Documentation
  ]

  /// The blocks whose prefix is followed by an IPv4 address, which is where the packets end up.
  private static let carriersOfIPv4 = [
    Block(prefix: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff], bits: 96),  // Mapped
    Block(prefix: [0, 0x64, 0xff, 0x9b], bits: 96),  // NAT64
    Block(prefix: [0x20, 0x02], bits: 16),  // 6to4
  ]

  /// `address` is 4 or 16 bytes in network order. Anything else is not public.
  package static func isPublic(_ address: [UInt8]) -> Bool {
    if address.count == 4 { return !specialIPv4.contains { $0.contains(address) } }
    guard address.count == 16 else { return false }
    if let carrier = carriersOfIPv4.first(where: { $0.contains(address) }) {
      return isPublic(Array(address.dropFirst(carrier.bits / 8).prefix(4)))
    }
    return globalIPv6.contains(address) && !specialIPv6.contains { $0.contains(address) }
  }
}
