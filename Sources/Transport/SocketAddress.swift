import Glibc

enum SocketAddress {
  /// The address in numbers. An IPv4 peer of an IPv6 socket reads as plain IPv4.
  static func text(of address: UnsafePointer<sockaddr>) -> String? {
    let isIPv4 = address.pointee.sa_family == AF_INET
    let length = isIPv4 ? MemoryLayout<sockaddr_in>.size : MemoryLayout<sockaddr_in6>.size
    var host = [CChar](repeating: 0, count: Int(NI_MAXHOST))
    guard
      getnameinfo(address, socklen_t(length), &host, socklen_t(host.count), nil, 0, NI_NUMERICHOST)
        == 0
    else { return nil }
    let text = String(
      decoding: host.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
    return text.hasPrefix("::ffff:") ? String(text.dropFirst(7)) : text
  }

  /// The address as `text` would spell it. Nil unless it is one in numbers.
  static func normalised(_ address: String) -> String? {
    var short = in_addr()
    var long = sockaddr_in6()
    if inet_pton(AF_INET, address, &short) == 1 { return address }
    long.sin6_family = sa_family_t(AF_INET6)
    guard inet_pton(AF_INET6, address, &long.sin6_addr) == 1 else { return nil }
    return withUnsafePointer(to: long) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { text(of: $0) }
    }
  }

  /// Lends `body` room for an address of any family, for a system call to fill.
  static func withStorage<Result>(
    _ body: (UnsafeMutablePointer<sockaddr>, inout socklen_t) -> Result
  ) -> Result {
    var storage = sockaddr_storage()
    var length = socklen_t(MemoryLayout<sockaddr_storage>.size)
    return withUnsafeMutablePointer(to: &storage) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { body($0, &length) }
    }
  }
}

extension HTTPRequest {
  package var network: String { peer.network }
}

extension String {
  /// For an address in numbers: what rates are counted by. One IPv6 host can use any address in its /64.
  package var network: String {
    var address = in6_addr()
    guard inet_pton(AF_INET6, String(prefix { $0 != "%" }), &address) == 1 else { return self }
    return Swift.withUnsafeBytes(of: address) {
      String($0.loadUnaligned(as: UInt64.self), radix: 16)
    }
  }
}

/// An address of one of this machine's network interfaces.
package struct InterfaceAddress: Equatable, Sendable {
  package let interface: String
  package let address: String

  package init(interface: String, address: String) {
    self.interface = interface
    self.address = address
  }

  /// The addresses of the interfaces that are connected, other than loopback.
  package static func all() -> [InterfaceAddress] {
    var first: UnsafeMutablePointer<ifaddrs>?
    guard getifaddrs(&first) == 0, let first else { return [] }
    defer { freeifaddrs(first) }
    return sequence(first: first.pointee) { $0.ifa_next?.pointee }.compactMap { entry in
      let flags = Int(entry.ifa_flags)
      guard flags & Int(IFF_RUNNING) != 0, flags & Int(IFF_LOOPBACK) == 0,
        let address = entry.ifa_addr,
        [AF_INET, AF_INET6].contains(Int32(address.pointee.sa_family)),
        let text = SocketAddress.text(of: address)
      else { return nil }
      return InterfaceAddress(interface: String(cString: entry.ifa_name), address: text)
    }
  }
}
