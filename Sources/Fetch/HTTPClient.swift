import CCurl
package import Core
package import Posix

/// Blocking HTTP and HTTPS requests, on one thread at a time. It verifies certificates, follows no
/// redirect and uses no proxy, so a request's headers reach only the server that its URL names.
package final class HTTPClient {
  package struct Response: Sendable {
    package let status: Int
    package let body: [UInt8]
  }

  /// Kept between requests, which then share a connection.
  private let handle: EasyHandle
  private let timeLimit: TimeSpan
  private let bodyLimit: Int
  private let authorities: Path?

  /// The limits are for each request. `authorities` is a PEM file to trust instead of the system's.
  package init(timeLimit: TimeSpan, bodyLimit: Int, authorities: Path?) throws(Failure) {
    handle = try EasyHandle()
    self.timeLimit = timeLimit
    self.bodyLimit = bodyLimit
    self.authorities = authorities
  }

  /// With no `method`, a GET, or a POST if there is a body. Each header is a line such as
  /// `Accept: text/plain`.
  package func request(
    _ url: String, method: String? = nil, headers: [String] = [], body: [UInt8]? = nil
  ) throws(Failure) -> Response {
    let buffer = BodyBuffer(limit: bodyLimit)
    // The handle points to the buffer, so it is reset before the buffer is freed.
    defer { withExtendedLifetime(buffer) { handle.reset() } }

    try handle.prepare(url: url, headers: headers)
    try handle.set(CURLOPT_TIMEOUT_MS, to: timeLimit)
    if let authorities {
      try handle.set(CURLOPT_CAINFO, text: authorities.terminated)
      try handle.set(CURLOPT_CAPATH, text: nil)
    }
    try handle.check(
      tutti_curl_set_writer(handle.raw) { BodyBuffer.receive($0, count: $1 * $2, into: $3) })
    try handle.set(CURLOPT_WRITEDATA, pointer: buffer.reference)
    if let method { try handle.set(CURLOPT_CUSTOMREQUEST, text: Path(method).terminated) }
    if let body {
      try handle.set(CURLOPT_POSTFIELDSIZE, to: body.count)
      try handle.set(CURLOPT_COPYPOSTFIELDS, text: Path(bytes: body).terminated)
    }

    let result = curl_easy_perform(handle.raw)
    guard !buffer.isTooLarge else { throw Failure("its answer is over \(bodyLimit) bytes") }
    try handle.check(result)
    return Response(status: tutti_curl_status(handle.raw), body: buffer.bytes)
  }
}
