import Glibc

/// An IPv4 or IPv6 address. IPv4 is held in its IPv6-mapped form, so `::ffff:10.0.0.1` equals
/// `10.0.0.1`.
package struct IPAddress: Equatable, Sendable {
  private static let ipv4Prefix: UInt128 = 0xFFFF << 32

  package let bits: UInt128

  package init(ipv4: UInt32) {
    bits = Self.ipv4Prefix | UInt128(ipv4)
  }

  /// `bytes` is 4 or 16 bytes in network order.
  package init?(bytes: [UInt8]) {
    guard bytes.count == 4 || bytes.count == 16 else { return nil }
    let number = bytes.reduce(UInt128(0)) { $0 << 8 | UInt128($1) }
    bits = bytes.count == 4 ? Self.ipv4Prefix | number : number
  }

  package init?(_ text: String) {
    let isIPv6 = text.contains(":")
    var bytes = [UInt8](repeating: 0, count: isIPv6 ? 16 : 4)
    let status = inet_pton(isIPv6 ? AF_INET6 : AF_INET, text, &bytes)
    guard status == 1 else { return nil }
    self.init(bytes: bytes)
  }

  package var isIPv4: Bool { bits >> 32 == Self.ipv4Prefix >> 32 }
}

/// An IP address, or a network such as 10.0.0.0/8.
package struct AddressRange: Equatable, Sendable {
  private let first: IPAddress
  /// How many low bits may differ within the range.
  package let hostBits: Int

  package init?(_ text: String) {
    let parts = text.split(separator: "/", omittingEmptySubsequences: false)
    let width = parts[0].contains(":") ? 128 : 32
    guard parts.count <= 2, let address = IPAddress(String(parts[0])),
      let length = parts.count == 2 ? Int(parts[1]) : width, (0...width).contains(length)
    else { return nil }
    first = address
    hostBits = width - length
  }

  package func contains(_ address: IPAddress) -> Bool {
    address.bits >> hostBits == first.bits >> hostBits
  }

  /// An IPv6 zone, such as `%eth0`, is ignored.
  package func contains(_ address: String) -> Bool {
    IPAddress(String(address.prefix { $0 != "%" })).map { contains($0) } ?? false
  }
}
