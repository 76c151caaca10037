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
  private let handle: UnsafeMutableRawPointer
  private let timeLimit: TimeSpan
  private let bodyLimit: Int
  private let authorities: Path?

  /// The limits are for each request. `authorities` is a PEM file to trust instead of the system's.
  package init(timeLimit: TimeSpan, bodyLimit: Int, authorities: Path?) throws(Failure) {
    // This starts the library too, which is safe on any thread since version 7.84.
    guard let handle = curl_easy_init() else { throw Failure("libcurl cannot start") }
    self.handle = handle
    (self.timeLimit, self.bodyLimit, self.authorities) = (timeLimit, bodyLimit, authorities)
  }

  deinit { curl_easy_cleanup(handle) }

  /// A GET, or a POST if there is a body. Each header is a line such as `Accept: text/plain`.
  package func request(_ url: String, headers: [String] = [], body: [UInt8]? = nil) throws(Failure)
    -> Response
  {
    guard headers.allSatisfy({ $0.utf8.allSatisfy { $0 >= 0x20 } }) else {
      throw Failure("a header holds a control character")
    }
    let download = Download(limit: bodyLimit)
    let headerList = headers.reduce(nil) { curl_slist_append($0, $1) }
    let explanation = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    explanation.initialize(to: 0)
    defer {
      // The handle must forget these before they go.
      curl_easy_reset(handle)
      curl_slist_free_all(headerList)
      explanation.deallocate()
    }

    try applySafeguards()
    try check(tutti_curl_set_text(handle, CURLOPT_URL, url))
    try check(tutti_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headerList))
    try check(tutti_curl_set_pointer(handle, CURLOPT_ERRORBUFFER, explanation))
    try check(tutti_curl_set_writer(handle) { Download.receive($0, count: $1 * $2, into: $3) })
    try check(tutti_curl_set_pointer(handle, CURLOPT_WRITEDATA, download.reference))
    if let body {
      try check(tutti_curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count))
      try check(tutti_curl_set_text(handle, CURLOPT_COPYPOSTFIELDS, Path(bytes: body).terminated))
    }

    let result = curl_easy_perform(handle)
    guard !download.isTooLarge else { throw Failure("its answer is over \(bodyLimit) bytes") }
    try check(result, explanation: String(cString: explanation))
    return Response(status: tutti_curl_status(handle), body: download.bytes)
  }

  private func applySafeguards() throws(Failure) {
    try check(tutti_curl_set_text(handle, CURLOPT_PROTOCOLS_STR, "http,https"))
    try check(tutti_curl_set_text(handle, CURLOPT_PROXY, ""))
    try check(tutti_curl_set_number(handle, CURLOPT_NOSIGNAL, 1))
    // To libcurl, 0 means no limit.
    let milliseconds = max(Int(clamping: timeLimit.nanoseconds / 1_000_000), 1)
    try check(tutti_curl_set_number(handle, CURLOPT_TIMEOUT_MS, milliseconds))
    guard let authorities else { return }
    try check(tutti_curl_set_text(handle, CURLOPT_CAINFO, authorities.terminated))
    try check(tutti_curl_set_text(handle, CURLOPT_CAPATH, nil))
  }

  private func check(_ result: CURLcode, explanation: String = "") throws(Failure) {
    guard result != CURLE_OK else { return }
    let text = explanation.isEmpty ? String(cString: curl_easy_strerror(result)) : explanation
    // It may quote the server, or its certificate.
    throw Failure(text.plainLine(limit: 300))
  }
}
