import COpenSSL
import Core
package import Posix

/// A certificate and its key, loaded and checked to belong together. `@unchecked Sendable` is safe
/// because nothing changes the context after `init`.
package final class Credentials: @unchecked Sendable {
  package let files: Certificate
  let context: OpaquePointer

  package init(_ files: Certificate) throws(Failure) {
    let chainName = files.chain.text.quoted
    let keyName = files.key.text.quoted
    _ = try Failure.explaining("cannot read the certificate \(chainName)") { () throws(Failure) in
      try File(files.chain)
    }
    _ = try Failure.explaining("cannot read the private key \(keyName)") { () throws(Failure) in
      try File(files.key)
    }
    guard let context = SSL_CTX_new(TLS_server_method()) else { throw Failure("cannot start TLS") }
    self.files = files
    self.context = context
    defer { ERR_clear_error() }
    // Otherwise OpenSSL would ask for a passphrase on the terminal.
    SSL_CTX_set_default_passwd_cb(context) { _, _, _, _ in 0 }
    guard SSL_CTX_use_PrivateKey_file(context, files.key.terminated, SSL_FILETYPE_PEM) == 1 else {
      throw Failure("\(keyName) is not a PEM private key without a passphrase")
    }
    guard SSL_CTX_use_certificate_chain_file(context, files.chain.terminated) == 1 else {
      let detail = ERR_reason_error_string(ERR_peek_error()).map { String(cString: $0) }
      throw Failure("\(chainName) is not a usable PEM certificate (\(detail ?? "unknown cause"))")
    }
    guard SSL_CTX_check_private_key(context) == 1 else {
      throw Failure("the private key \(keyName) does not belong to the certificate \(chainName)")
    }
  }

  deinit { SSL_CTX_free(context) }

  /// The whole days until the certificate expires. Nil once it has expired.
  package var daysLeft: Int? {
    var days: Int32 = 0
    var seconds: Int32 = 0
    let isKnown = ASN1_TIME_diff(&days, &seconds, nil, X509_get0_notAfter(leaf)) == 1
    return isKnown && days >= 0 && seconds >= 0 ? Int(days) : nil
  }

  package var hasBegun: Bool { X509_cmp_current_time(X509_get0_notBefore(leaf)) < 0 }

  /// Whether the certificate is valid for `host`: a name, or an address without brackets.
  package func covers(_ host: String) -> Bool {
    defer { ERR_clear_error() }
    // Browsers read only the alternative names.
    let flags = UInt32(X509_CHECK_FLAG_NEVER_CHECK_SUBJECT)
    return X509_check_ip_asc(leaf, host, 0) == 1 || X509_check_host(leaf, host, 0, flags, nil) == 1
  }

  private var leaf: OpaquePointer? { SSL_CTX_get0_certificate(context) }
}
