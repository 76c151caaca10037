import COpenSSL
import Posix

/// The certificate that a TLS server presents. Each handshake reads the current one, so replacing
/// it leaves open connections alone.
package final class TLSIdentity: Sendable {
  private let current: Lock<Credentials>

  package init(_ credentials: Credentials) {
    current = Lock(credentials)
  }

  package var credentials: Credentials { current.withLock { $0 } }

  package func replace(with credentials: Credentials) { current.withLock { $0 = credentials } }

  /// Makes `context` require TLS 1.2 or later, and present this identity. `context` is an `SSL_CTX`
  /// that lasts as long as the process.
  package func install(_ context: OpaquePointer) {
    tutti_require_tls_1_2(context)
    SSL_CTX_set_cert_cb(
      context,
      { connection, argument in
        guard let argument else { return 0 }
        return Unmanaged<TLSIdentity>.fromOpaque(argument).takeUnretainedValue().current.withLock {
          tutti_present_certificate(connection, $0.context)
        }
      }, Unmanaged.passRetained(self).toOpaque())
  }
}
