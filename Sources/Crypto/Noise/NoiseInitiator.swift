import COpenSSL

/// The side that begins a Noise `KKpsk2` handshake. Each side knows the other's public key, and a
/// pre-shared key is mixed in at the end:
///
///     -> e, es, ss
///     <- e, ee, se, psk
package struct NoiseInitiator {
  /// What a finished handshake leaves.
  package struct Session {
    package let sending: NoiseCipher
    package let receiving: NoiseCipher
    /// Names the handshake, and is the same on both sides.
    package let hash: [UInt8]
    package let payload: [UInt8]
  }

  package private(set) var firstMessage: [UInt8] = []
  private let own: X25519Key
  private let ephemeral: X25519Key
  private var state: SymmetricState

  /// Nil if `remote` is no usable public key. Only a test gives an `ephemeral` key.
  package init?(
    suite: NoiseSuite, prologue: [UInt8], own: X25519Key, remote: [UInt8], payload: [UInt8],
    ephemeral: X25519Key = X25519Key()
  ) {
    guard let es = ephemeral.agree(with: remote), let ss = own.agree(with: remote) else {
      return nil
    }
    self.own = own
    self.ephemeral = ephemeral
    state = SymmetricState(suite)
    for data in [prologue, own.publicKey, remote, ephemeral.publicKey] { state.mixHash(data) }
    for secret in [ephemeral.publicKey, es, ss] { state.mixKey(secret) }
    var sealed: [UInt8] = []
    state.cipher.seal(payload, bound: state.hash, to: &sealed)
    state.mixHash(sealed)
    firstMessage = ephemeral.publicKey + sealed
  }

  /// Nil unless the other side holds its secret key, and used this `psk`.
  package func finish(with reply: [UInt8], psk: [UInt8]) -> Session? {
    let remote = Array(reply.prefix(X25519Key.byteCount))
    let sealed = Array(reply.dropFirst(X25519Key.byteCount))
    guard let ee = ephemeral.agree(with: remote), let se = own.agree(with: remote) else {
      return nil
    }
    var state = state
    state.mixHash(remote)
    for secret in [remote, ee, se] { state.mixKey(secret) }
    state.mixKeyAndHash(psk)
    guard let payload = state.cipher.open(sealed, bound: state.hash) else { return nil }
    state.mixHash(sealed)
    let ciphers = state.split()
    return Session(sending: ciphers[0], receiving: ciphers[1], hash: state.hash, payload: payload)
  }
}

/// The specification's "SymmetricState", with its names for the operations.
private struct SymmetricState {
  private static let hashBytes = 32

  private(set) var hash: [UInt8]
  private let suite: NoiseSuite
  private var chainingKey: [UInt8]
  private var key: [UInt8] = []

  init(_ suite: NoiseSuite) {
    self.suite = suite
    let name = Array("Noise_KKpsk2_\(suite.rawValue)".utf8)
    let padding = Self.hashBytes - name.count
    hash = padding < 0 ? Digest(of: name).bytes : name + repeatElement(0, count: padding)
    chainingKey = hash
  }

  /// In this handshake each key encrypts one payload, so its count always starts at zero.
  var cipher: NoiseCipher { NoiseCipher(suite, key: key) }

  mutating func mixHash(_ data: [UInt8]) { hash = Digest(of: hash + data).bytes }

  mutating func mixKey(_ secret: [UInt8]) {
    let outputs = derive(2, from: secret)
    chainingKey = outputs[0]
    key = outputs[1]
  }

  mutating func mixKeyAndHash(_ secret: [UInt8]) {
    let outputs = derive(3, from: secret)
    chainingKey = outputs[0]
    mixHash(outputs[1])
    key = outputs[2]
  }

  func split() -> [NoiseCipher] { derive(2, from: []).map { NoiseCipher(suite, key: $0) } }

  /// HKDF, with the chaining key as its salt.
  private func derive(_ count: UInt8, from secret: [UInt8]) -> [[UInt8]] {
    let extracted = Self.hmac(key: chainingKey, secret)
    return (1...count).reduce(into: []) { outputs, number in
      outputs.append(Self.hmac(key: extracted, (outputs.last ?? []) + [number]))
    }
  }

  private static func hmac(key: [UInt8], _ data: [UInt8]) -> [UInt8] {
    var output = [UInt8](repeating: 0, count: hashBytes)
    let result = HMAC(EVP_sha256(), key, Int32(key.count), data, data.count, &output, nil)
    precondition(result != nil, "OpenSSL cannot hash")
    return output
  }
}
