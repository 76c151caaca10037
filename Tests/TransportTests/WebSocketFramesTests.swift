import Testing
import Transport

@Suite struct WebSocketFramesTests {
  private func frame(_ payload: [UInt8]?, isMasked: Bool = false) -> [UInt8] {
    var output: [UInt8] = [7]
    WebSocketFrames.append(to: &output, isMasked: isMasked) { output in
      output += payload ?? []
      return payload == nil ? nil : .binary
    }
    #expect(output.first == 7)
    return Array(output.dropFirst())
  }

  @Test(
    arguments: [
      (0, [0]), (125, [125]), (126, [126, 0, 126]), (65_535, [126, 255, 255]),
      (65_536, [127, 0, 0, 0, 0, 0, 1, 0, 0]),
    ] as [(Int, [UInt8])]) func eachLengthHasItsShortestHeader(count: Int, length: [UInt8])
  {
    let payload = (0..<count).map(UInt8.init(truncatingIfNeeded:))
    #expect(frame(payload) == [0x82] + length + payload)

    let masked = frame(payload, isMasked: true)
    let mask = Array(masked.dropFirst(1 + length.count).prefix(4))
    #expect(
      Array(masked.prefix(1 + length.count)) == [0x82, 0x80 | length[0]] + length.dropFirst())
    #expect(masked.dropFirst(5 + length.count).enumerated().map { $1 ^ mask[$0 % 4] } == payload)
  }

  @Test func noMessageAddsNothing() { #expect(frame(nil).isEmpty) }
}
