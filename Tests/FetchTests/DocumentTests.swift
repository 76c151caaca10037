import Core
import Fetch
import Testing

@Suite(.timeLimit(.minutes(1))) struct DocumentTests {
  @Test func remembersOnlyTheFirstPermanentRedirects() async throws {
    let server = try MockServer {
      switch $0.path {
      case "/a": .redirect(301, to: "/b")
      case "/b": .redirect(308, to: "c")
      case "/c": .redirect(302, to: "/d")
      case "/d": .redirect(301, to: "/e")
      default: Reply(headers: ["Content-Type: text/xml", "ETag: \"1\""], body: [1, 2])
      }
    }
    let document = try await Downloader.local().document(server.address + "/a").get()
    #expect(document.body == [1, 2] && document.contentType == "text/xml")
    #expect(document.address == server.address + "/e" && document.movedTo == server.address + "/c")
    #expect(document.validators == Validators(entityTag: "\"1\""))
    #expect(server.requests.allSatisfy { $0.headers["user-agent"] == "Tutti/0.1" })
  }

  @Test func followsFiftyRedirects() async throws {
    let server = try MockServer { _ in .redirect(302, to: "/") }
    #expect(try await Downloader.local().document(server.address).error?.kind == .tooManyRedirects)
    #expect(server.requests.count == 51)
  }

  @Test func keepsThePasswordFromOtherPortsAndFromErrors() async throws {
    let other = try MockServer { _ in Reply(status: 429, headers: ["Retry-After: 7"]) }
    let server = try MockServer {
      .redirect(301, to: $0.index == 0 ? "/next" : other.address + "/secret")
    }
    let error = try await Downloader.local().document("http://u:secret@\(server.host)/").error
    let login = "Basic dTpzZWNyZXQ="
    #expect(server.requests.map { $0.headers["authorization"] } == [login, login])
    #expect(other.requests.map { $0.headers["authorization"] } == [nil])
    let reason = "127.0.0.1 answered with HTTP status 429"
    #expect(error == FetchError(kind: .status(429), reason: reason, retryAfter: 7))
  }

  @Test func asksOnlyForANewVersion() async throws {
    let server = try MockServer { _ in Reply(status: 304) }
    let known = Validators(entityTag: "\"1\"", lastModified: "then\r\nExtra: 1")
    let document = try await Downloader.local().document(server.address, validators: known).get()
    #expect(document.isUnchanged && document.validators == Validators(entityTag: "\"1\""))
    let headers = try #require(server.requests.first).headers
    #expect(headers["if-none-match"] == "\"1\"" && headers["if-modified-since"] == nil)
    #expect(try await Downloader.local().document(server.address).error?.kind == .status(304))
  }

  @Test func limitsTheSizeAfterDecompression() async throws {
    let thousandZeros: [UInt8] = [
      120, 156, 99, 96, 24, 5, 163, 96, 20, 12, 119, 0, 0, 3, 232, 0, 1,
    ]
    let server = try MockServer { _ in
      Reply(headers: ["Content-Encoding: deflate"], body: thousandZeros)
    }
    let downloader = try Downloader.local()
    #expect(try await downloader.document(server.address, limit: 1000).get().body.count == 1000)
    #expect(await downloader.document(server.address, limit: 999).error?.kind == .tooLarge)
  }

  @Test func refusesLoopbackByDefault() async throws {
    let server = try MockServer { _ in Reply() }
    let downloader = try Downloader(allowsPrivateAddresses: false)
    let error = await downloader.document(server.address).error
    #expect(error?.kind == .forbiddenAddress)
    #expect(error?.reason.contains("--allow-private-feeds") == true)
    #expect(try await downloader.events(server.address, into: Scratch()).error == error)
    #expect(server.requests.isEmpty)
  }

  @Test func tellsFailuresApart() async throws {
    let server = try MockServer { Reply(body: [1, 2], cut: 1, hangs: $0.path == "/hang") }
    let hasty = try Downloader.local(Timeouts(document: .milliseconds(100)))
    #expect(await hasty.document(server.address + "/hang").error?.kind == .timeout)
    let downloader = try Downloader.local()
    #expect(await downloader.document(server.address).error?.kind == .connection)
    #expect(await downloader.document("https://\(server.host)").error?.kind == .tls)
    #expect(await downloader.document("").error?.kind == .badAddress)
  }

  @Test func theBlockingClientFollowsNoRedirect() throws {
    let server = try MockServer { _ in Reply(status: 302, headers: ["Location: /"], body: [7]) }
    let client = try HTTPClient(timeLimit: .seconds(20), bodyLimit: 1, authorities: nil)
    let first = try client.request(server.address, headers: ["Extra: 1"])
    #expect(first.status == 302 && first.body == [7])
    _ = try client.request(server.address)
    #expect(server.requests.map { $0.headers["extra"] } == ["1", nil])
  }
}
