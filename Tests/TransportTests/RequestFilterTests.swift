import Testing

@testable import Transport

struct RequestFilterTests {
  @Test(arguments: [1, 2, 7, 1000])
  func rewritesHeadsAndLeavesBodies(bytesPerRead: Int) {
    let body = "X-Auth: a;b\r\n\r\nGET /;"
    let lines = [
      ("POST /a;b?q=c;d HTTP/1.1", "POST /a\u{FFFD}b?q=c\u{FFFD}d HTTP/1.1"),
      ("X-Auth: a;b", "X-Auth_:a;b"),
      ("CONTENT-LENGTH: \(body.utf8.count)", nil),
      ("Upgrade: TLS/1.2", "Upgrade:        "),
      ("", nil),
      (body + "GET /; HTTP/1.1", body + "GET /\u{FFFD} HTTP/1.1"),
      ("X-Forwarded-For: ::1", nil),
      ("upgrade: WebSocket", nil),
      ("", nil),
    ]
    var bytes = Array(lines.map { $0.0 + "\r\n" }.joined().utf8)
    var filter = RequestFilter()
    bytes.withUnsafeMutableBytes { all in
      for start in stride(from: 0, to: all.count, by: bytesPerRead) {
        filter.rewrite(.init(rebasing: all[start...].prefix(bytesPerRead)))
      }
    }
    #expect(String(decoding: bytes, as: UTF8.self) == lines.map { ($1 ?? $0) + "\r\n" }.joined())
  }
}
