import COpenSSL

/// A Noise protocol's curve, cipher and hash, as its name spells them.
package enum NoiseSuite: String, CaseIterable, Sendable {
  case chaChaPoly = "25519_ChaChaPoly_SHA256"
  case aesGCM = "25519_AESGCM_SHA256"
}

/// Noise's "CipherState": one direction's key, and the count of its messages.
package final class NoiseCipher {
  private static let tagBytes = 16

  private let context = EVP_CIPHER_CTX_new()
  private let suite: NoiseSuite
  private var nonce: UInt64 = 0

  init(_ suite: NoiseSuite, key: [UInt8]) {
    self.suite = suite
    let cipher = suite == .aesGCM ? EVP_aes_256_gcm() : EVP_chacha20_poly1305()
    let status = EVP_CipherInit_ex(context, cipher, nil, key, nil, 1)
    precondition(status == 1, "OpenSSL lacks a cipher of Noise's")
  }

  deinit { EVP_CIPHER_CTX_free(context) }

  /// Appends the ciphertext and its tag to `output`.
  package func seal(_ plaintext: [UInt8], bound: [UInt8] = [], to output: inout [UInt8]) {
    begin(encrypting: true, bound: bound)
    let start = output.count
    output += repeatElement(0, count: plaintext.count + Self.tagBytes)
    output.withUnsafeMutableBufferPointer { buffer in
      var count: Int32 = 0
      let tag = buffer.baseAddress?.advanced(by: start + plaintext.count)
      EVP_CipherUpdate(
        context, buffer.baseAddress?.advanced(by: start), &count, plaintext, Int32(plaintext.count))
      let status = EVP_CipherFinal_ex(context, tag, &count)
      precondition(status == 1, "OpenSSL cannot encrypt")
      EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, Int32(Self.tagBytes), tag)
    }
  }

  /// Nil if the message was changed, or is not the next one.
  package func open(_ message: [UInt8], bound: [UInt8] = []) -> [UInt8]? {
    guard let length = Int32(exactly: message.count - Self.tagBytes), length >= 0 else {
      return nil
    }
    begin(encrypting: false, bound: bound)
    var plaintext = [UInt8](repeating: 0, count: Int(length))
    var tag = Array(message.suffix(Self.tagBytes))
    var count: Int32 = 0
    if length > 0 { EVP_CipherUpdate(context, &plaintext, &count, message, length) }
    EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, Int32(Self.tagBytes), &tag)
    defer { ERR_clear_error() }
    return EVP_CipherFinal_ex(context, &tag, &count) == 1 ? plaintext : nil
  }

  /// `bound` is data that the tag covers, but that is not sent.
  private func begin(encrypting: Bool, bound: [UInt8]) {
    let counter = suite == .aesGCM ? nonce.bigEndian : nonce.littleEndian
    nonce += 1
    let vector = [0, 0, 0, 0] + withUnsafeBytes(of: counter, Array.init)
    EVP_CipherInit_ex(context, nil, nil, nil, vector, encrypting ? 1 : 0)
    var count: Int32 = 0
    if !bound.isEmpty { EVP_CipherUpdate(context, nil, &count, bound, Int32(bound.count)) }
  }
}
