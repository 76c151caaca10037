import Core
import Testing
import Transport

@testable import Server

@Suite struct BannerTests {
  let interfaces = [
    ("docker0", "172.17.0.1"), ("wlan0", "fe80::1%wlan0"), ("wlan0", "2001:db8::7"),
    ("wlan0", "192.168.1.7"),
  ].map(InterfaceAddress.init)

  func lines(bound: String, interfaces: [InterfaceAddress]) -> [Substring] {
    let addresses = ServerAddresses(
      plainPort: 80, securePort: nil, hostName: nil, boundAddress: bound, interfaces: interfaces,
      publicURL: nil, isSelfSigned: true)
    return Banner(addresses: addresses, hasColours: false)
      .text(
        room: RoomID("r"), listenKey: "l", djKey: "d", adminToken: "a#b",
        code: ("1234 5678", .seconds(900))
      ).split(separator: "\n")
  }

  @Test func anInvitationMadeOnLocalhostHoldsAnAddressThatGuestsCanReach() {
    let addresses = ServerAddresses(
      plainPort: 8440, securePort: 8441, hostName: nil, boundAddress: "::", interfaces: interfaces,
      publicURL: nil, isSelfSigned: true)
    #expect(addresses.shareable("https://[::1]:8441/") == "http://192.168.1.7:8440/")
    #expect(addresses.lastingHosts == ["192.168.1.7", "localhost"])
    #expect(addresses.shareable("https://den.local:8441/") == "http://den.local:8440/")
    #expect(addresses.shareable("http://localhost:8440/") == "http://192.168.1.7:8440/")
    #expect(addresses.shareable("https://example.org/music/") == "https://example.org/music/")
  }

  @Test func linksUseTheAddressThatAPhoneCanReach() {
    let lines = lines(bound: "::", interfaces: interfaces)
    #expect(
      lines[1...4] == [
        "  Listener  http://192.168.1.7:80/r/r#l", "  DJ        http://192.168.1.7:80/r/r#d",
        "  Admin     http://192.168.1.7:80/r/r#a%23b",
        "Also at: http://[2001:db8::7]:80  http://172.17.0.1:80  http://localhost:80",
      ])
    #expect(lines[5].hasPrefix("If a link does not open"))
  }

  @Test func itSaysWhenNobodyElseCanJoin() {
    #expect(lines(bound: "127.0.0.1", interfaces: interfaces)[4].hasPrefix("Only this machine"))
    #expect(lines(bound: "::", interfaces: [])[4].hasPrefix("This machine is not on a network"))
  }
}
