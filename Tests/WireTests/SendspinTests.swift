import Core
import Testing
import Wire

@Suite struct SendspinTests {
  static let probe = Array(#"{"type":"client/time","payload":{"client_transmitted":7}}"#.utf8)

  private func read(_ messages: [[UInt8]]) throws -> [SendspinRequest] {
    var reader = SendspinReader(limits: Limits())
    return try messages.map { try reader.read($0) }
  }

  @Test func fragmentsAreJoinedAndUnknownMessagesIgnored() throws {
    let fragments = [
      [1, 2, 0] + Self.probe[..<9], [1, 0] + Self.probe[9..<20], [1, 1] + Self.probe[20...],
    ]
    #expect(try read(fragments.map(Array.init)) == [.ignored, .ignored, .time(sent: 7)])
    #expect(
      try read([[12, 5], [0] + #"{"type":"x/y","payload":{}}"#.utf8]) == [.ignored, .ignored])
  }

  @Test(
    arguments: [
      [[]], [[0]], [[1]], [[1, 2]], [[1, 1, 0]], [[1, 3, 1]], [[1, 7, 0]],
      [[1, 2, 0], [1, 2, 0]],
      [[1, 2, 0], [0] + probe], [[1, 2, 0], [1, 0] + [UInt8](repeating: 0, count: 70_000)],
    ] as [[[UInt8]]])
  func malformedSequencesAreRefused(messages: [[UInt8]]) {
    #expect(throws: Refusal.self) { try read(messages) }
  }

  /// The token is the specification's example.
  @Test func aPairingTokenHoldsTwoKeys() throws {
    let text =
      "SP:0AAAQEAYEAUDAOCAJBIFQYDIOB4IBCEQTCQKRMFYYDENBWHA5DYP6BYPC4PSOLZXH5DU6V97M5XXO74HR6LZ7"
      + "J5PW674PT6X37T6757Y"
    let token = try SendspinPairingToken(text)
    #expect(token.publicKey == Array(0...0x1F) && token.psk == Array(0xE0...0xFF))
    #expect(try SendspinPairingToken(" \(text.dropFirst(3).lowercased())\r\n") == token)
    for broken in [String(text.dropLast(2)), text + "!", "", "SP:1" + text.dropFirst(4)] {
      #expect(throws: Refusal.self) { try SendspinPairingToken(broken) }
    }
  }
}
