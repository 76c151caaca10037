package import Core

/// The text, printed on a Sendspin device or shown by its app, that lets a server pair with it.
package struct SendspinPairingToken: Equatable, Sendable {
  private static let keyBytes = 32
  /// Base32, with a 9 for each 2.
  private static let alphabet = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZ934567".utf8)

  package let publicKey: [UInt8]
  package let psk: [UInt8]

  /// Takes any letter case, with or without the "SP:", and with spaces anywhere.
  package init(_ text: String) throws(Refusal) {
    var rest = text.uppercased().filter { !$0.isWhitespace }.utf8[...]
    if rest.starts(with: "SP:".utf8) { rest.removeFirst(3) }
    let isVersionKnown = rest.popFirst() == UInt8(ascii: "0")
    let digits = rest.compactMap { Self.alphabet.firstIndex(of: $0) }
    var bytes: [UInt8] = []
    var (bits, bitCount) = (0, 0)
    for digit in digits {
      bits = (bits << 5 | digit) & 0xFFFF
      bitCount += 5
      guard bitCount >= 8 else { continue }
      bitCount -= 8
      bytes.append(UInt8(truncatingIfNeeded: bits >> bitCount))
    }
    guard isVersionKnown, digits.count == rest.count, bytes.count >= 2 * Self.keyBytes else {
      throw Refusal(
        .pairingFailed, "That is no pairing token. One starts with SP:0 and has 107 characters.")
    }
    publicKey = Array(bytes.prefix(Self.keyBytes))
    psk = Array(bytes.dropFirst(Self.keyBytes).prefix(Self.keyBytes))
  }
}

extension Fields {
  package func pairingToken() throws(Refusal) -> SendspinPairingToken {
    try SendspinPairingToken(required("token", string))
  }

  /// The speaker on the network that a request names, and whether to connect to it.
  package func dialling() throws(Refusal) -> (name: String, connects: Bool) {
    (try required("name", string), try required("connect", bool))
  }
}
