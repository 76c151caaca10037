import Testing
import Transport

@testable import Remote

@Suite struct LinkTests {
  @Test(arguments: [
    ("http://box:8440/r/abc#key", "http://box:8440", "key"),
    ("HTTPS://box:443/my/music/r/abc/?next=/r/x#a%2Fb%3d", "https://box/my/music", "a/b="),
    ("http://[::1]:81/r/abc#50%", "http://[::1]:81", "50%"),
    (" http://box/r/é x/r/abc#a#b?c\r\n", "http://box/r/%C3%A9%20x", "a#b?c"),
  ])
  func takesALinkApart(text: String, server: String, key: String) throws {
    let link = try RoomLink(text)
    #expect(link.server.url == server)
    #expect(link.roomPath == "/api/rooms/abc")
    #expect(link.key == key)
  }

  @Test(arguments: [
    "box/r/abc#SECRET", "ftp://box/r/abc#SECRET", "http:///r/abc#SECRET", "http://box/abc#SECRET",
    "http://box/r/#SECRET", "http://box:0/r/abc#SECRET", "http://box:65536/r/abc#SECRET",
    "http://box:+1/r/abc#SECRET", "http://me:SECRET@box/r/abc#key", "http://+box/r/abc#SECRET",
    "http://[::1/r/abc#SECRET", "http://[::1]x/r/abc#SECRET", "http://box/r/abc",
    "http://box/r/abc#", "http://box/r/abc#SECRET%0D%0AHost:x", "http://box/r/abc#SECRETé",
    "http://[fe80::1%25eth0]/r/abc#SECRET",
  ])
  func refusesABadLinkWithoutRepeatingIt(text: String) throws {
    let problem = try #require(throws: RemoteError.self) { try RoomLink(text) }
    #expect(problem.exitStatus == 2)
    #expect(!problem.message.contains("SECRET"))
  }

  @Test func escapingSurvivesDecoding() {
    let text = (0...300).compactMap(Unicode.Scalar.init).map(String.init).joined()
    #expect(Array(text.percentEscaped.utf8)[...].percentDecoded == Array(text.utf8))
    #expect("AC/DC & @[`{+".percentEscaped == "AC%2FDC%20%26%20%40%5B%60%7B%2B")
  }
}
