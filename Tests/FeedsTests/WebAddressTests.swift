import Feeds
import Testing

struct WebAddressTests {
  @Test func resolves() {
    #expect(
      WebAddress.resolve(" ../é x?a=%2F#b ", against: feedAddress)
        == "https://radio.invalid/%C3%A9%20x?a=%2F")
    #expect(WebAddress.resolve("//cdn.invalid/a", against: feedAddress) == "https://cdn.invalid/a")
    for other in ["", "file:///a", "data:,a", "http://", "http://a b/", "http://a:99999/"] {
      #expect(WebAddress.resolve(other, against: feedAddress) == nil)
    }
  }

  @Test(arguments: [
    "https://A.invalid", "https://a.invalid?f", "https://a.invalid:443/x/../f?",
    "http://bü.invalid/f",
  ])
  func keepsTheSpellingOfAnAbsoluteAddress(text: String) {
    #expect(WebAddress.resolve(text, against: feedAddress) == text)
  }

  @Test func theHostFollowsTheLastAtSign() {
    let address = "http://me@mail.invalid:p@ss@a.invalid/@b"
    #expect(WebAddress.resolve(address, against: feedAddress) == address)
    #expect(WebAddress.host(of: address) == "a.invalid")
    #expect(WebAddress.withoutCredentials(address) == "http://a.invalid/@b")
  }

  @Test(arguments: [
    "http:/me:pw@a.invalid/", "http:///me:pw@a.invalid/", "http://a.invalid\\@b.invalid/",
    "//a.invalid\\@b.invalid/",
  ])
  func refusesAnUnclearHost(text: String) {
    #expect(WebAddress.resolve(text, against: feedAddress) == nil)
  }

  @Test func readsWhatPeoplePaste() {
    for text in ["a.invalid/f", "itpc://a.invalid/f", "feed:https://a.invalid/f"] {
      #expect(WebAddress.typed(text) == "https://a.invalid/f")
    }
    for text in ["jazz", "1984", "me@a.invalid", "ftp://a.invalid/f"] {
      #expect(WebAddress.typed(text) == nil)
    }
  }

  @Test func keepsCredentialsToTheirOrigin() {
    #expect(WebAddress.withoutCredentials("https://me:p@ss@A.invalid/f") == "https://A.invalid/f")
    let feed = "https://me:p%40ss@A.invalid/f"
    #expect(WebAddress.withoutCredentials(feed) == "https://A.invalid/f")
    #expect(WebAddress.host(of: feed) == "a.invalid")
    #expect(
      WebAddress.sharingCredentials("https://a.invalid:443/1", from: feed)
        == "https://me:p%40ss@a.invalid:443/1")
    for other in ["http://a.invalid/1", "https://a.invalid:8/1", "https://b.a.invalid/1"] {
      #expect(WebAddress.sharingCredentials(other, from: feed) == other)
    }
  }
}
