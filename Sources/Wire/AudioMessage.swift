package import Core

/// The binary audio message: a run of packets, when it is heard, and the track position then.
/// docs/protocol.md gives the layout.
package struct AudioMessage {
  /// Which of a room's streams the packets are of.
  package enum Kind: UInt8 {
    case music = 1
    case voice = 2
  }

  package var kind = Kind.music
  private let codec: Codec
  private let epoch: UInt32
  private let start: ServerInstant
  private let skippedFrames: Int
  private let restarts: Bool
  private let segment: Segment
  private let packets: ArraySlice<[UInt8]>

  /// - Parameters:
  ///   - start: when the first decoded frame would be heard.
  ///   - skippedFrames: how many decoded frames are pre-roll, and not to be played.
  ///   - restarts: the packets do not continue those of the message before.
  package init(
    codec: Codec, start: ServerInstant, skippedFrames: Int, restarts: Bool,
    packets: ArraySlice<[UInt8]>, timeline: Timeline
  ) {
    self.codec = codec
    self.start = start
    self.skippedFrames = skippedFrames
    self.restarts = restarts
    self.packets = packets
    epoch = timeline.splice.epoch
    segment = timeline.segment(at: start + StreamGrid.span(ofFrames: skippedFrames))
  }

  package func write(to output: inout [UInt8]) {
    writeHeader(to: &output)
    Self.write(packets, to: &output)
  }

  /// For a message whose packets other listeners are about to be sent too.
  package func write(to output: inout [UInt8], sharing cache: inout PacketBytesCache) {
    writeHeader(to: &output)
    output += cache.bytes(of: packets)
  }

  static func write(_ packets: ArraySlice<[UInt8]>, to output: inout [UInt8]) {
    for packet in packets {
      output.append(littleEndian: UInt16(clamping: packet.count))
      output.append(contentsOf: packet)
    }
  }

  private func writeHeader(to output: inout [UInt8]) {
    let position = segment.position(at: start + StreamGrid.span(ofFrames: skippedFrames))
    output.append(kind.rawValue)
    output.append(codec.wireNumber)
    output.append(littleEndian: UInt16(restarts ? 1 : 0))
    output.append(littleEndian: epoch)
    output.append(littleEndian: start.seconds.bitPattern)
    output.append(littleEndian: (position.seconds ?? 0).bitPattern)
    output.append(littleEndian: segment.entry?.id.number ?? 0)
    output.append(littleEndian: UInt16(clamping: skippedFrames))
    output.append(littleEndian: UInt16(clamping: packets.count))
  }
}

extension Codec {
  fileprivate var wireNumber: UInt8 {
    switch self {
    case .pcm: 0
    case .opus: 1
    case .opusLow: 2
    }
  }
}
