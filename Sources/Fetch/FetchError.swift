import CCurl
import Core
import Posix

package struct FetchError: Error, Equatable, Sendable {
  package enum Kind: Equatable, Sendable {
    case badAddress, forbiddenAddress, dns, connection, tls, timeout
    case status(Int)
    case tooLarge, tooManyRedirects, storage
  }

  package let kind: Kind
  /// A phrase that fits after a colon. It names no part of the address but the host.
  package let reason: String
  /// How many seconds the server asked us to stay away, up to a day.
  package let retryAfter: Int?

  package init(kind: Kind, reason: String, retryAfter: Int? = nil) {
    self.kind = kind
    self.reason = reason.plainLine(limit: 400)
    self.retryAfter = retryAfter
  }

  /// `explanation` is libcurl's message. It is shown only for a certificate error, because other
  /// messages may quote the URL.
  init(_ code: CURLcode, host: String, explanation: String = "", errno: Int32 = 0) {
    let summary = String(cString: curl_easy_strerror(code))
    let cause = errno == 0 ? summary : Failure(code: errno).reason
    switch code {
    case CURLE_URL_MALFORMAT, CURLE_UNSUPPORTED_PROTOCOL:
      self.init(kind: .badAddress, reason: "the address does not lead to a web server")
    case CURLE_COULDNT_RESOLVE_HOST:
      self.init(kind: .dns, reason: "the name \(host) was not found in DNS")
    case CURLE_OPERATION_TIMEDOUT:
      self = .timeout(host: host)
    case CURLE_PEER_FAILED_VERIFICATION:
      let detail = explanation.isEmpty ? summary : explanation
      self.init(kind: .tls, reason: "the TLS certificate of \(host) is not trusted (\(detail))")
    case CURLE_SSL_CONNECT_ERROR, CURLE_SSL_CIPHER, CURLE_SSL_CACERT_BADFILE:
      self.init(kind: .tls, reason: "the TLS handshake with \(host) failed (\(summary))")
    case CURLE_COULDNT_CONNECT:
      self.init(kind: .connection, reason: "\(host) cannot be reached (\(cause))")
    case CURLE_PARTIAL_FILE, CURLE_GOT_NOTHING:
      self = .cutShort(host: host)
    default:
      self.init(kind: .connection, reason: "the connection to \(host) failed (\(summary))")
    }
  }

  static func status(of head: ResponseHead, host: String) -> FetchError {
    FetchError(
      kind: .status(head.status), reason: "\(host) answered with HTTP status \(head.status)",
      retryAfter: head.retryAfter(now: Process.secondsSince1970))
  }

  static func timeout(host: String) -> FetchError {
    FetchError(kind: .timeout, reason: "the connection to \(host) timed out")
  }

  static func cutShort(host: String) -> FetchError {
    FetchError(kind: .connection, reason: "\(host) stopped before the end of its answer")
  }

  static func forbidden(host: String) -> FetchError {
    FetchError(
      kind: .forbiddenAddress,
      reason: "\(host) is not on the public internet, so it needs --allow-private-feeds")
  }

  static func tooLarge(limit: Int) -> FetchError {
    FetchError(kind: .tooLarge, reason: "it is larger than \(limit) bytes")
  }

  static func storage(_ failure: Failure) -> FetchError {
    FetchError(kind: .storage, reason: "the download cannot be saved (\(failure.reason))")
  }

  /// Whether the same request may work later. A lost network can show as DNS or TLS trouble.
  var isTransient: Bool {
    switch kind {
    case .dns, .connection, .tls, .timeout, .status(408), .status(429), .status(500..<600): true
    default: false
    }
  }
}
