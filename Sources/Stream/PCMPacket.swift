import Core

extension [Int16] {
  /// A PCM packet's interleaved samples. Nil stands for a packet of silence.
  package init(pcmPacket packet: [UInt8]?) {
    self =
      packet?.withUnsafeBytes { $0.bindMemory(to: Int16.self).map(Int16.init(littleEndian:)) }
      ?? [Int16](repeating: 0, count: StreamGrid.framesPerPacket * StreamGrid.channels)
  }
}
