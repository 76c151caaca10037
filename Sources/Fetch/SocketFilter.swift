import CCurl
import Glibc

/// Opens a request's sockets if `AddressRule` allows. It sees the address that libcurl will connect
/// to, so no spelling of a host and no change in DNS gets round it.
struct SocketFilter {
  let allowsPrivateAddresses: Bool
  private var hasRefused = false
  private var hasAllowed = false

  init(allowsPrivateAddresses: Bool) {
    self.allowsPrivateAddresses = allowsPrivateAddresses
  }

  /// False if any address was allowed: the request then failed for some other reason.
  var refusedEveryAddress: Bool { hasRefused && !hasAllowed }

  /// Returns a socket, or -1 to refuse.
  mutating func open(to peer: UnsafePointer<curl_sockaddr>) -> Int32 {
    guard allowsPrivateAddresses || AddressRule.isPublic(Self.address(of: peer)) else {
      hasRefused = true
      return -1
    }
    hasAllowed = true
    let type = peer.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue)
    return socket(peer.pointee.family, type, peer.pointee.protocol)
  }

  static func address(of peer: UnsafePointer<curl_sockaddr>) -> [UInt8] {
    // An IPv6 address runs past the declared end of `addr`, so it is read in place.
    guard let start = peer.pointer(to: \.addr).map(UnsafeRawPointer.init) else { return [] }
    switch peer.pointee.family {
    case AF_INET:
      return withUnsafeBytes(of: start.loadUnaligned(as: sockaddr_in.self).sin_addr, Array.init)
    case AF_INET6:
      return withUnsafeBytes(of: start.loadUnaligned(as: sockaddr_in6.self).sin6_addr, Array.init)
    default:
      return []
    }
  }
}
