import Addresses
import Core
import Testing

@testable import Fetch

/// What real hosts send, whether or not the standard allows it.
@Suite(.timeLimit(.minutes(1))) struct HostHabitTests {
  static let zeros = [UInt8](repeating: 0, count: 200_000)
  /// `zeros`, through gzip.
  static let gzipped = Array(
    [
      [
        31, 139, 8, 0, 0, 0, 0, 0, 2, 3, 237, 193, 49, 1, 0, 0, 0, 194, 160, 245, 79, 109, 6, 127,
        160,
      ], [UInt8](repeating: 0, count: 193), [128, 215, 0, 123, 88, 224, 92, 64, 13, 3, 0],
    ].joined())

  @Test(arguments: ["UTF-8", "binary", "aws-chunked", "none", "identity, 8bit", "", "gzip"])
  func ignoresACodingThatIsNone(coding: String) async throws {
    let server = try MockServer { _ in
      Reply(headers: ["Content-Encoding: \(coding)"], body: [1, 2])
    }
    #expect(try await Downloader.local().document(server.address).get().body == [1, 2])
    #expect(server.requests.count == 1)
  }

  @Test(arguments: [["gzip"], ["X-GZIP"], ["gzip,aws-chunked"], ["gzip", "UTF-8"]])
  func expandsGzip(codings: [String]) async throws {
    let server = try MockServer { _ in
      Reply(headers: codings.map { "Content-Encoding: \($0)" }, body: Self.gzipped)
    }
    let downloader = try Downloader.local()
    #expect(try await downloader.document(server.address, limit: 200_000).get().body == Self.zeros)
    #expect(await downloader.document(server.address, limit: 199_999).error?.kind == .tooLarge)
    let file = try Scratch()
    #expect(await downloader.events(server.address, into: file).finished?.total == 200_000)
    #expect(file.holds(Self.zeros))
    #expect(
      try await downloader.events(server.address, into: Scratch(), limit: 9).error?.kind
        == .tooLarge)
  }

  @Test func expandsEveryMemberOfAGzipFile() async throws {
    let server = try MockServer { _ in
      Reply(headers: ["Content-Encoding: gzip"], body: Self.gzipped + Self.gzipped + [0, 0])
    }
    let document = try await Downloader.local().document(server.address, limit: .max).get()
    #expect(document.body.count == 400_000)
  }

  @Test func startsAGzippedFileAgainAfterACut() async throws {
    let server = try MockServer {
      var reply = Reply.part(of: Self.gzipped, for: $0, cut: $0.index == 0 ? 180 : .max)
      reply.headers.append("Content-Encoding: gzip")
      reply.statesLength = false
      return reply
    }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file).finished != nil)
    #expect(file.holds(Self.zeros) && server.requests.count > 1)
  }

  @Test func namesBrokenGzip() async throws {
    let server = try MockServer { _ in
      Reply(headers: ["Content-Encoding: gzip"], body: [0x1f] + noise(99))
    }
    let error = try await Downloader.local().document(server.address).error
    #expect(error?.reason == "127.0.0.1 sends broken gzip")
  }

  @Test func takesAFileThroughAProxy() async throws {
    let server = try MockServer { _ in Reply(status: 203, body: [1, 2]) }
    let file = try Scratch()
    #expect(try await Downloader.local().events(server.address, into: file).finished != nil)
    #expect(file.holds([1, 2]))
  }

  @Test func waitsForABusyHostOnlySoLong() {
    var schedule = RetrySchedule(timeouts: Timeouts(), now: .zero)
    let busy = FetchError(kind: .status(503), reason: "", retryAfter: 8)
    let delays = [0, 8, 16].map { schedule.delay(after: busy, hasBytes: false, now: .seconds($0)) }
    #expect(delays == [.seconds(8), .seconds(8), nil])
  }

  @Test func carriesCookiesAlongOneChainOnly() async throws {
    let server = try MockServer {
      switch $0.path {
      case "/a": Reply(status: 302, headers: ["Location: /b", "Set-Cookie: one=1; HttpOnly"])
      case "/b": Reply(status: 307, headers: ["Location: /c", "set-cookie: two=2; Path=/c"])
      default: Reply(body: [1])
      }
    }
    let downloader = try Downloader.local()
    #expect(try await downloader.events(server.address + "/a", into: Scratch()).finished != nil)
    _ = await downloader.document(server.address + "/c")
    #expect(server.requests.map { $0.headers["cookie"] } == [nil, "one=1", "two=2; one=1", nil])
  }

  @Test func takesALoginFromARedirect() async throws {
    let other = try MockServer { $0.index == 0 ? .redirect(302, to: "/next") : Reply() }
    let server = try MockServer { _ in .redirect(302, to: "http://u:secret@\(other.host)/") }
    _ = try await Downloader.local().document("http://a@b.example:c@\(server.host)/@").get()
    #expect(server.requests.map { $0.headers["authorization"] } == ["Basic YUBiLmV4YW1wbGU6Yw=="])
    #expect(
      other.requests.map { $0.headers["authorization"] == "Basic dTpzZWNyZXQ=" } == [true, true])
  }

  @Test(arguments: [
    ("http://u:p@a.example/", "https://A.example/x", true),
    ("http://u:p@a.example:8080/", "https://a.example:8443/", true),
    ("https://u:p@a.example/", "http://a.example/", false),
    ("http://u:p@a.example/", "https://b.example/", false),
  ])
  func keepsALoginOnItsOwnHost(from: String, to: String, isKept: Bool) throws {
    let moved = try #require(HTTPURL(to.utf8)).withCredentials(
      from: try #require(HTTPURL(from.utf8)))
    #expect(moved.credentials == (isKept ? "u:p" : nil))
  }
}
