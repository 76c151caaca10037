import Testing

@testable import Server

@Suite struct OriginPolicyTests {
  @Test(
    arguments: [
      (nil, "tutti.test", true), ("http://tutti.test:8440", "Tutti.test:8440", true),
      ("https://tutti.test", "tutti.test:443", true), ("https://friend.test", "tutti.test", true),
      ("http://friend.test", "tutti.test", false), ("http://tutti.test:81", "tutti.test", false),
      ("http://tutti.test.other.test", "tutti.test", false), ("null", "tutti.test", false),
      ("http://tutti.test", nil, false),
    ] as [(String?, String?, Bool)])
  func anOriginMustMatchTheHostOrTheList(origin: String?, host: String?, isAllowed: Bool) {
    #expect(
      OriginPolicy(allowing: ["https://friend.test/"]).allows(origin: origin, host: host)
        == isAllowed)
  }
}
