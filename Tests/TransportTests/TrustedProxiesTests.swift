import Addresses
import Testing

@testable import Transport

@Suite struct TrustedProxiesTests {
  @Test(arguments: [
    ("10.0.0.0/8", "10.255.0.1", true), ("10.0.0.0/8", "11.0.0.1", false),
    ("10.1.2.3/24", "10.1.2.200", true), ("0.0.0.0/0", "8.8.8.8", true),
    ("0.0.0.0/0", "2001:db8::1", false), ("::/0", "2001:db8::1", true), ("::1", "::1", true),
    ("fe80::/10", "fe80::1%eth0", true), ("127.0.0.1", "", false),
  ])
  func aRangeHoldsItsAddresses(range: String, address: String, isInside: Bool) {
    #expect(AddressRange(range)?.contains(address) == isInside)
  }

  @Test(arguments: ["", "/", "10.0.0.0/", "10.0.0.0/33", "::/129", "::/-1", "1.2.3", "a/1/2"])
  func nonsenseIsNoRange(text: String) {
    #expect(AddressRange(text) == nil)
  }

  @Test(arguments: [
    ("10.0.0.1", "192.0.2.1", "192.0.2.1"), ("192.0.2.7", "192.0.2.1", "192.0.2.7"),
    ("10.0.0.1", "192.0.2.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
    ("10.0.0.1", "10.0.0.3, 192.0.2.1", "192.0.2.1"), ("10.0.0.1", "192.0.2.1:443", "192.0.2.1"),
    ("10.0.0.1", "[2001:DB8:0::1]:443", "2001:db8::1"),
    ("10.0.0.1", "::ffff:192.0.2.1", "192.0.2.1"),
    ("10.0.0.1", "192.0.2.1, unknown", "10.0.0.1"), ("10.0.0.1", ", ,[", "10.0.0.1"),
  ])
  func theClientIsTheLastStranger(peer: String, header: String, client: String) throws {
    var (proxies, request) = (TrustedProxies(), HTTPRequest())
    proxies.ranges = [try #require(AddressRange("10.0.0.0/8"))]
    (request.peer, request.headers[.forwardedFor]) = (peer, header)
    proxies.unwrap(&request)
    #expect(request.peer == client)
  }
}
