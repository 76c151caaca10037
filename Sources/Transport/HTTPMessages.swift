package struct HTTPRequest: Sendable {
  package enum Header: String, CaseIterable, Sendable {
    case authorization, expect, host, origin
    case acceptEncoding = "accept-encoding"
    case contentLength = "content-length"
    case icyMetadata = "icy-metadata"
    case ifNoneMatch = "if-none-match"
    case transferEncoding = "transfer-encoding"
    // `TrustedProxies` alone reads these.
    case forwardedFor = "x-forwarded-for"
    case forwardedHost = "x-forwarded-host"
    case forwardedPrefix = "x-forwarded-prefix"
    case forwardedProto = "x-forwarded-proto"
  }

  package var method = "GET"
  /// Percent-decoded, with no `..` in it.
  package var path = "/"
  package var query: [String: String] = [:]
  package var headers: [Header: String] = [:]
  package var body: [UInt8] = []
  /// The client's address, in numbers.
  package var peer = ""
  /// The client used https, to this server or to a trusted proxy.
  package var isSecure = false
  /// What a trusted proxy took off the start of the path, such as "/music".
  package var prefix = ""
  /// The client is connected to a relay.
  package var isRelayed = false

  package init() {}
}

package struct HTTPResponse: Sendable {
  private static let reasons = [
    200: "OK", 204: "No Content", 304: "Not Modified", 400: "Bad Request", 401: "Unauthorized",
    403: "Forbidden",
    404: "Not Found", 405: "Method Not Allowed", 409: "Conflict", 411: "Length Required",
    413: "Content Too Large", 415: "Unsupported Media Type", 426: "Upgrade Required",
    429: "Too Many Requests",
    501: "Not Implemented", 502: "Bad Gateway", 503: "Service Unavailable",
    507: "Insufficient Storage",
  ]

  package var status: Int
  /// Values are written as they are, so none may hold a line break.
  package var headers: [(name: String, value: String)]
  package var body: [UInt8]
  /// The body has no length, as it lasts as long as the connection.
  package var isEndless = false

  package init(status: Int, headers: [(name: String, value: String)], body: [UInt8]) {
    self.status = status
    self.headers = headers
    self.body = body
  }

  func write(to output: inout [UInt8], withBody: Bool, closing: Bool) {
    var head = "HTTP/1.1 \(status) \(Self.reasons[status] ?? "")\r\n"
    for (name, value) in headers { head += "\(name): \(value)\r\n" }
    if status != 204, status != 304, !isEndless { head += "Content-Length: \(body.count)\r\n" }
    if closing { head += "Connection: close\r\n" }
    output += (head + "\r\n").utf8
    if withBody { output += body }
  }
}

/// Why a request is answered without being read.
package enum RequestProblem: Sendable {
  case tooManyConnections
  case full
  case lengthRequired
  case brokenAddress
}

package enum UpgradeDecision {
  case accept((any MessageSocket) -> any WebSocketDelegate)
  case refuse(HTTPResponse)
}

@MainActor
package protocol WebServerDelegate: AnyObject {
  /// The headers to add to every answer to `request`.
  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)]
  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan
  func answer(_ exchange: Exchange)
  func response(to problem: RequestProblem) -> HTTPResponse
  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
}
