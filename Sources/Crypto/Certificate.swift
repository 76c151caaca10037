import COpenSSL
import Core
package import Posix

/// A PEM certificate chain and its private key.
package struct Certificate: Equatable, Sendable {
  package let chain: Path
  package let key: Path

  package init(chain: Path, key: Path) {
    self.chain = chain
    self.key = key
  }

  /// Tries the pair out, because libwebsockets does not say what is wrong with one.
  package func check() throws(Failure) {
    let (chainName, keyName) = (chain.text.quoted, key.text.quoted)
    _ = try Failure.explaining("cannot read the certificate \(chainName)") { () throws(Failure) in
      try File(chain)
    }
    _ = try Failure.explaining("cannot read the private key \(keyName)") { () throws(Failure) in
      try File(key)
    }
    guard let context = SSL_CTX_new(TLS_server_method()) else { throw Failure("cannot start TLS") }
    defer {
      SSL_CTX_free(context)
      ERR_clear_error()
    }
    // Otherwise OpenSSL would ask for a passphrase on the terminal.
    SSL_CTX_set_default_passwd_cb(context) { _, _, _, _ in 0 }
    guard SSL_CTX_use_PrivateKey_file(context, key.terminated, SSL_FILETYPE_PEM) == 1 else {
      throw Failure("\(keyName) is not a PEM private key without a passphrase")
    }
    guard SSL_CTX_use_certificate_chain_file(context, chain.terminated) == 1 else {
      let detail = ERR_reason_error_string(ERR_peek_error()).map { String(cString: $0) }
      throw Failure("\(chainName) is not a usable PEM certificate (\(detail ?? "unknown cause"))")
    }
    guard SSL_CTX_check_private_key(context) == 1 else {
      throw Failure("the private key \(keyName) does not belong to the certificate \(chainName)")
    }
  }
}
