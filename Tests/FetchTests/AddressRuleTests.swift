import CCurl
import Glibc
import Testing

@testable import Fetch

/// Nothing here opens a socket.
struct AddressRuleTests {
  private func bytes(_ text: String) -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: text.contains(":") ? 16 : 4)
    #expect(inet_pton(bytes.count == 4 ? AF_INET : AF_INET6, text, &bytes) == 1)
    return bytes
  }

  @Test(arguments: [
    "0.0.0.0", "10.255.0.1", "100.64.0.0", "100.127.255.255", "127.0.0.1", "169.254.1.1",
    "172.16.0.0", "172.31.255.255", "192.0.0.1", "192.168.1.1", "198.19.0.1", "203.0.113.1",
    "224.0.0.1", "240.0.0.1", "255.255.255.255", "::", "::1", "fc00::1", "fd00::1", "fe80::1",
    "fec0::1", "ff02::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1",
    "2002:c0a8:101::1", "2001::1", "2001:db8::1",
  ])
  func refuses(address: String) { #expect(!AddressRule.isPublic(bytes(address))) }

  @Test(arguments: [
    "1.2.3.4", "100.63.255.255", "100.128.0.0", "172.15.255.255", "172.32.0.0", "223.255.255.255",
    "2600::1", "2001:200::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4", "2002:102:304::1",
  ])
  func allows(address: String) { #expect(AddressRule.isPublic(bytes(address))) }

  @Test func refusesOtherLengths() {
    #expect(!AddressRule.isPublic([]) && !AddressRule.isPublic([1, 2, 3, 4, 5]))
  }

  /// A misread address would be refused too, so the loopback tests cannot show this.
  @Test(arguments: [("1.2.3.4", AF_INET, 4), ("2600::1:2", AF_INET6, 8)])
  func readsTheAddressThatLibcurlOffers(address: String, family: Int32, offset: Int) throws {
    let peer = UnsafeMutablePointer<curl_sockaddr>.allocate(capacity: 2)
    defer { peer.deallocate() }
    peer.initialize(repeating: curl_sockaddr(), count: 2)
    peer.pointee.family = family
    let start = UnsafeMutableRawPointer(try #require(peer.pointer(to: \.addr))) + offset
    start.copyMemory(from: bytes(address), byteCount: bytes(address).count)
    #expect(SocketFilter.address(of: peer) == bytes(address))
  }
}
