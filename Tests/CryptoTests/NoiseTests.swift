import Crypto
import Testing

/// The numbers are Noise's published test vectors, from the Cacophony project, in the public domain.
@Suite struct NoiseTests {
  struct Vector {
    let suite: NoiseSuite
    let hash: String
    /// The two sides take turns, starting with the initiator.
    let messages: [String]
  }

  static let vectors = [
    Vector(
      suite: .aesGCM, hash: "1d2be5b73c43962fa87db816e6b5a73a0d67053e29b3d89fcee6ae299b5a5c1f",
      messages: [
        "ca35def5ae56cec33dc2036731ab14896bc4c75dbb07a61f879f8e3afa4c7944"
          + "83cf298f1bfed916ea20d8f528bd30670670c7245e236a68f021b5a521d8bf31",
        "95ebc60d2b1fa672c1f46a8aa265ef51bfe38e7ccb39ec5be34069f144808843"
          + "32b32e0f483ae58a9c36e93390a9c2238918bda6ae0ebfe48a400b8f565f5f",
        "f7cf1f47885fa5ff7cefecf3db3066f89b996834069b8f1517c55a",
        "ce7de28a6b54b559d3db2f7482f1be3264a62165f12a73e377ebde",
        "da4173c5aa84756d0eab64adfbe81f10538b099966897771a071502ee2899e2fbd",
        "1a1e3408acea689f5cced09b246e13e68e1ce146e8f1b3478482593b988587be99ba7595d2",
      ]),
    Vector(
      suite: .chaChaPoly, hash: "7f3c5fdcdd3767e2835473a2683971490339f5bbeee82c3690bc606e14db70ed",
      messages: [
        "ca35def5ae56cec33dc2036731ab14896bc4c75dbb07a61f879f8e3afa4c7944"
          + "babf6443250c604872e33233c3b9a29df5c6d334ae2d53f1bd7f0b265a716b37",
        "95ebc60d2b1fa672c1f46a8aa265ef51bfe38e7ccb39ec5be34069f144808843"
          + "66a1f5f0d79fe93ae476bd1897a7a8ae92764898aa5d49e07b5849f35865ba",
        "2eb2686b8814a7c0178fe18bfeeafe3e07312d69486d45e6572546",
        "eea5791a890cd573a5c2e2345a8f98b0d1f0727acd24584fcddde5",
        "ab2e1a411abaaa3df9cb497dffe4cfb70af6c71f0815b3c33b35e22329dee72f3e",
        "ed22a0392c6afbfd6a6adea92b1faf13c4df24072f7060a20b1500609621c6957ac86d82f9",
      ]),
  ]
  let payloads = [
    "4c756477696720766f6e204d69736573", "4d757272617920526f746862617264", "462e20412e20486179656b",
    "4361726c204d656e676572", "4a65616e2d426170746973746520536179",
    "457567656e2042f6686d20766f6e2042617765726b",
  ].map(bytes)
  let psk = bytes("54686973206973206d7920417573747269616e20706572737065637469766521")

  private func initiator(_ suite: NoiseSuite) throws -> NoiseInitiator {
    let own = X25519Key(
      secret: bytes("e61ef9919cde45dd5f82166404bd08e38bceb5dfdfded0a34c8df7ed542214d1"))
    let ephemeral = X25519Key(
      secret: bytes("893e28b9dc6ca8d611ab664754b8ceb7bac5117349a4439a6b0569da977c464a"))
    let initiator = NoiseInitiator(
      suite: suite, prologue: bytes("4a6f686e2047616c74"), own: try #require(own),
      remote: bytes("31e0303fd6418d2f8c0e78b91f22e8caed0fbe48656dcf4767e4834f701b8f62"),
      payload: payloads[0], ephemeral: try #require(ephemeral))
    return try #require(initiator)
  }

  @Test(arguments: vectors) func itAgreesWithThePublishedVectors(vector: Vector) throws {
    let messages = vector.messages.map(bytes)
    let initiator = try initiator(vector.suite)
    #expect(initiator.firstMessage == messages[0])
    let session = try #require(initiator.finish(with: messages[1], psk: psk))
    #expect(session.payload == payloads[1] && session.hash == bytes(vector.hash))
    for turn in [2, 4] {
      var sealed: [UInt8] = []
      session.sending.seal(payloads[turn], to: &sealed)
      #expect(sealed == messages[turn])
      #expect(session.receiving.open(messages[turn + 1]) == payloads[turn + 1])
    }
    #expect(session.receiving.open(messages[5]) == nil, "A message may not be replayed.")
  }

  @Test(arguments: vectors) func aWrongKeyOrAnyChangeFails(vector: Vector) throws {
    let (initiator, reply) = (try initiator(vector.suite), bytes(vector.messages[1]))
    #expect(initiator.finish(with: reply, psk: psk.reversed()) == nil)
    for place in reply.indices {
      var changed = reply
      changed[place] ^= 1
      #expect(initiator.finish(with: changed, psk: psk) == nil)
      #expect(initiator.finish(with: Array(reply[..<place]), psk: psk) == nil)
    }
  }

  @Test(arguments: [0, 31, 32]) func aKeyThatGivesNoSecretIsRefused(length: Int) {
    let zeros = [UInt8](repeating: 0, count: length)
    #expect(
      NoiseInitiator(suite: .aesGCM, prologue: [], own: X25519Key(), remote: zeros, payload: [])
        == nil)
  }

  @Test func base64ForURLsHasNoPadding() {
    #expect(Base64.encodeURL([0xFB, 0xFF]) == "-_8" && Base64.decodeURL("-_8") == [0xFB, 0xFF])
    #expect(Base64.decodeURL("é") == nil)
  }
}

private func bytes(_ hex: String) -> [UInt8] {
  let digits = hex.compactMap(\.hexDigitValue)
  return stride(from: 0, to: digits.count, by: 2).map { UInt8(16 * digits[$0] + digits[$0 + 1]) }
}
