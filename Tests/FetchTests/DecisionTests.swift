import Addresses
import CCurl
import Core
import Testing

@testable import Fetch

/// The pure parts. Nothing here opens a socket.
struct DecisionTests {
  private func head(_ status: Int, _ lines: String...) -> ResponseHead {
    var head = ResponseHead()
    head.status = status
    for line in lines { head.add(line: line.utf8) }
    return head
  }

  @Test func namesTheCauseWithoutQuotingTheAddress() {
    let kinds: [(CURLcode, FetchError.Kind)] = [
      (CURLE_COULDNT_RESOLVE_HOST, .dns), (CURLE_SSL_CONNECT_ERROR, .tls),
      (CURLE_OPERATION_TIMEDOUT, .timeout), (CURLE_COULDNT_CONNECT, .connection),
    ]
    for (code, kind) in kinds {
      let error = FetchError(code, host: "pod.example", explanation: "/secret")
      #expect(error.kind == kind)
      #expect(error.reason.contains("pod.example") && !error.reason.contains("secret"))
    }
  }

  @Test(arguments: ["", "file:///a", "ftp://a.example/", "a.example", "http://a.example/\r\nb"])
  func refusesAnAddress(text: String) { #expect(HTTPURL(text.utf8) == nil) }

  @Test(arguments: [
    ("b c/é?d#e", "http://u:p%40@a.example/x/b%20c/%C3%A9?d"),
    ("//A.example:80/", "http://u:p%40@A.example:80/"),
    ("https://a.example/", "https://u:p%40@a.example/"),
    ("https://b.example/", "https://b.example/"),
    ("http://a.example:81/", "http://a.example:81/"),
    ("http://v:w@b.example/", "http://v:w@b.example/"),
  ])
  func keepsALoginWithinItsServer(location: String, expected: String) throws {
    var chain = try RedirectChain(from: "HTTP://u:p%40@a.example/x/y")
    #expect(try chain.follow(head(301, "Location: \(location)")))
    #expect(chain.movedTo?.text == expected)
  }

  @Test(arguments: ["file:///a", "ftp://a.example/", "gopher://a.example/"])
  func refusesARedirectToAnotherScheme(location: String) throws {
    var chain = try RedirectChain(from: "http://a.example/")
    #expect(throws: FetchError.self) { try chain.follow(head(302, "Location: \(location)")) }
  }

  @Test(arguments: [
    ("120", 120), ("99999999999999999999999", 86400), ("-1", nil), ("soon", nil),
    ("Thu, 01 Jan 1970 00:20:00 GMT", 200), ("Thu, 01 Jan 1970 00:00:01 GMT", 0),
  ])
  func readsRetryAfter(text: String, seconds: Int?) {
    #expect(head(503, "Retry-After: \(text)").retryAfter(now: 1000) == seconds)
  }

  @Test(arguments: ["5-4/9", "0-9/9", "*/9", "0-99999999999999999999/*", "", "a-b/c"])
  func refusesAContentRange(text: String) {
    #expect(head(206, "Content-Range: bytes \(text)").contentRange == nil)
  }

  @Test func backsOffForAMinute() {
    var schedule = RetrySchedule(timeouts: Timeouts(), now: .zero)
    var now = TimeSpan.zero
    var delays: [Double] = []
    while let delay = schedule.delay(after: .timeout(host: "a"), hasBytes: true, now: now) {
      now = now + delay
      delays.append(delay.seconds)
    }
    #expect(delays.starts(with: [0, 0.5, 1, 2, 4, 8, 8]) && now == .seconds(60))

    schedule.madeProgress(now: now)
    let busy = FetchError(kind: .status(429), reason: "", retryAfter: 3600)
    #expect(schedule.delay(after: busy, hasBytes: true, now: now) == .seconds(60))
  }

  @Test func carriesOnAComparisonThatWasCutShort() {
    let old = FileRecord(bytes: 500_000, total: 900_000, validators: Validators(entityTag: "a"))
    var resumption = Resumption(bytesOnDisk: 500_000, remembered: old, limit: .max)
    let part = head(206, "ETag: b", "Content-Range: bytes 434464-899999/900000")
    #expect(resumption.receive(part) == .requestAgain)
    #expect(resumption.receive(head(200, "ETag: b", "Content-Length: 900000")) == .read)
    resumption.advance(by: 300_000)
    #expect(resumption.end(cleanly: false) == .cutShort)
    #expect(resumption.record == old)
    #expect(resumption.firstWanted == 300_000 - Resumption.overlap)
  }
}
