import Glibc

/// An IP address, or a network such as 10.0.0.0/8.
package struct AddressRange: Equatable, Sendable {
  /// IPv4 is held as IPv6 maps it.
  private static let ipv4Prefix: UInt128 = 0xFFFF << 32

  private let first: UInt128
  private let hostBits: Int

  package init?(_ text: String) {
    let parts = text.split(separator: "/", omittingEmptySubsequences: false)
    let width = parts[0].contains(":") ? 128 : 32
    guard parts.count <= 2, let address = Self.number(String(parts[0])),
      let length = parts.count == 2 ? Int(parts[1]) : width, (0...width).contains(length)
    else { return nil }
    (first, hostBits) = (address, width - length)
  }

  package func contains(_ address: String) -> Bool {
    Self.number(String(address.prefix { $0 != "%" })).map { $0 >> hostBits == first >> hostBits }
      ?? false
  }

  private static func number(_ text: String) -> UInt128? {
    var (short, long) = (UInt32(0), UInt128(0))
    if inet_pton(AF_INET, text, &short) == 1 { return ipv4Prefix | UInt128(short.bigEndian) }
    return inet_pton(AF_INET6, text, &long) == 1 ? long.bigEndian : nil
  }
}
