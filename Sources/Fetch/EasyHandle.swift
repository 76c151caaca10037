import CCurl
import Core
import Posix

/// Owns a libcurl easy handle, and the memory that the handle points to.
final class EasyHandle {
  private static let maxCookies = 100

  let raw: UnsafeMutableRawPointer
  private let errorBuffer: UnsafeMutablePointer<CChar>
  private var headerList: UnsafeMutablePointer<curl_slist>?
  private var statusAliases: UnsafeMutablePointer<curl_slist>?

  init() throws(Failure) {
    // This starts the library too, which is safe on any thread since version 7.84.
    guard let raw = curl_easy_init() else { throw Failure("libcurl cannot start") }
    self.raw = raw
    errorBuffer = .allocate(capacity: Int(CURL_ERROR_SIZE))
    errorBuffer.initialize(to: 0)
  }

  deinit {
    curl_easy_cleanup(raw)
    curl_slist_free_all(headerList)
    curl_slist_free_all(statusAliases)
    errorBuffer.deallocate()
  }

  /// libcurl's message for the last failure, if it gave one. It may quote the URL or the server.
  var explanation: String { String(cString: errorBuffer) }

  /// Sets up one HTTP or HTTPS request, with no proxy. Redirects, cookies and `.netrc` stay off, as
  /// they are by default.
  func prepare(url: String, headers: [String]) throws(Failure) {
    guard headers.allSatisfy({ $0.utf8.allSatisfy { $0 >= 0x20 } }) else {
      throw Failure("a header holds a control character")
    }
    headerList = headers.reduce(headerList) { curl_slist_append($0, $1) }
    try set(CURLOPT_PROTOCOLS_STR, text: "http,https")
    try set(CURLOPT_PROXY, text: "")
    try set(CURLOPT_NOSIGNAL, to: 1)
    try set(CURLOPT_URL, text: url)
    try set(CURLOPT_HTTPHEADER, pointer: headerList)
    try set(CURLOPT_ERRORBUFFER, pointer: errorBuffer)
  }

  /// The cookies that were given and those that the response set, one line each.
  var cookies: [String] {
    let list = tutti_curl_cookies(raw)
    defer { curl_slist_free_all(list) }
    guard let list else { return [] }
    return sequence(first: list) { $0.pointee.next }.suffix(Self.maxCookies)
      .map { String(cString: $0.pointee.data) }
  }

  /// Turns cookies on, starting from the `cookies` of another handle.
  func useCookies(_ cookies: [String]) throws(Failure) {
    // An empty name reads no file.
    try set(CURLOPT_COOKIEFILE, text: "")
    for cookie in cookies { try set(CURLOPT_COOKIELIST, text: cookie) }
  }

  /// Old Shoutcast servers answer with a status line of their own.
  func acceptShoutcast() throws(Failure) {
    statusAliases = curl_slist_append(statusAliases, "ICY 200 OK")
    try set(CURLOPT_HTTP200ALIASES, pointer: statusAliases)
  }

  /// Forgets every option, but keeps the connection.
  func reset() {
    curl_easy_reset(raw)
    curl_slist_free_all(headerList)
    headerList = nil
    errorBuffer.pointee = 0
  }

  func set(_ option: CURLoption, to number: Int) throws(Failure) {
    try check(tutti_curl_set_number(raw, option, number))
  }

  /// Sets an option that takes a time limit in milliseconds.
  func set(_ option: CURLoption, to limit: TimeSpan) throws(Failure) {
    // To libcurl, 0 means no limit.
    try set(option, to: max(Int(clamping: limit.nanoseconds / 1_000_000), 1))
  }

  func set(_ option: CURLoption, text: UnsafePointer<CChar>?) throws(Failure) {
    try check(tutti_curl_set_text(raw, option, text))
  }

  func set(_ option: CURLoption, pointer: UnsafeMutableRawPointer?) throws(Failure) {
    try check(tutti_curl_set_pointer(raw, option, pointer))
  }

  func check(_ result: CURLcode) throws(Failure) {
    guard result != CURLE_OK else { return }
    let text = explanation.isEmpty ? String(cString: curl_easy_strerror(result)) : explanation
    throw Failure(text.plainLine())
  }
}
