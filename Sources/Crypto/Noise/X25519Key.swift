import COpenSSL

/// A key pair for Diffie-Hellman on Curve25519.
package struct X25519Key: Sendable {
  package static let byteCount = 32

  package let secret: [UInt8]
  package let publicKey: [UInt8]

  /// A new random key.
  package init() { self.init(checked: Secret.bytes(count: Self.byteCount)) }

  /// Nil unless `secret` has the right length.
  package init?(secret: [UInt8]) {
    guard secret.count == Self.byteCount else { return nil }
    self.init(checked: secret)
  }

  private init(checked secret: [UInt8]) {
    let key = EVP_PKEY_new_raw_private_key(NID_X25519, nil, secret, secret.count)
    defer { EVP_PKEY_free(key) }
    var count = Self.byteCount
    var publicKey = [UInt8](repeating: 0, count: count)
    let status = EVP_PKEY_get_raw_public_key(key, &publicKey, &count)
    precondition(status == 1, "OpenSSL has no X25519")
    self.secret = secret
    self.publicKey = publicKey
  }

  /// The shared secret. Nil if `other` is no usable public key.
  func agree(with other: [UInt8]) -> [UInt8]? {
    let own = EVP_PKEY_new_raw_private_key(NID_X25519, nil, secret, secret.count)
    let peer = EVP_PKEY_new_raw_public_key(NID_X25519, nil, other, other.count)
    let context = EVP_PKEY_CTX_new(own, nil)
    defer {
      EVP_PKEY_CTX_free(context)
      EVP_PKEY_free(peer)
      EVP_PKEY_free(own)
      // A failure that is left in the queue would be blamed on the next TLS call.
      ERR_clear_error()
    }
    var count = Self.byteCount
    var shared = [UInt8](repeating: 0, count: count)
    guard peer != nil, EVP_PKEY_derive_init(context) == 1,
      EVP_PKEY_derive_set_peer(context, peer) == 1, EVP_PKEY_derive(context, &shared, &count) == 1
    else { return nil }
    return shared
  }
}
