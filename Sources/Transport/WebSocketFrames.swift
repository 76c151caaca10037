/// Puts WebSocket frames (RFC 6455, section 5.2) into a buffer. libwebsockets would send each by itself,
/// and a system call and its network packet are most of what a listener costs.
package enum WebSocketFrames {
  package enum Opcode: UInt8 {
    case text = 1
    case binary = 2
    case ping = 9
  }

  /// The header's size for most audio messages, whose bytes then need not be moved.
  private static let usualHeaderBytes = 4

  /// Frames whatever `fill` appends. If `fill` returns nil, nothing is added. The side that has dialled
  /// must mask its frames.
  @discardableResult package static func append(
    to output: inout [UInt8], isMasked: Bool, fill: (inout [UInt8]) -> Opcode?
  ) -> Opcode? {
    let start = output.count
    output += repeatElement(0, count: usualHeaderBytes)
    guard let opcode = fill(&output) else {
      output.removeLast(output.count - start)
      return nil
    }
    let payload = start + usualHeaderBytes..<output.count
    let lengthBytes = payload.count < 126 ? 0 : payload.count < 1 << 16 ? 2 : 8
    let lengthCode = lengthBytes == 0 ? UInt8(payload.count) : lengthBytes == 2 ? 126 : 127
    let mask = isMasked ? (0..<4).map { _ in UInt8.random(in: 0...255) } : []
    if isMasked {
      for index in payload { output[index] ^= mask[(index - payload.lowerBound) % mask.count] }
    }
    let rest = start + 2
    output[start] = 0x80 | opcode.rawValue
    output[start + 1] = (isMasked ? 0x80 : 0) | lengthCode
    withUnsafeBytes(of: UInt64(payload.count).bigEndian) {
      output.replaceSubrange(rest..<payload.lowerBound, with: $0.suffix(lengthBytes))
    }
    if isMasked { output.insert(contentsOf: mask, at: rest + lengthBytes) }
    return opcode
  }
}
