import COpus
import Core

/// Turns PCM packets into Opus packets, one for one.
final class OpusEncoder {
  /// How much later a decoder puts out each frame: 2.5 ms of overlap and 4 ms of analysis.
  static let delayFrames = 312
  private static let maxPacket = 1275

  private let handle: OpaquePointer

  init?(bitsPerSecond: Int) {
    guard
      let handle = opus_encoder_create(
        Int32(StreamGrid.sampleRate), Int32(StreamGrid.channels), OPUS_APPLICATION_AUDIO, nil)
    else { return nil }
    self.handle = handle
    guard tutti_opus_set_bitrate(handle, Int32(clamping: bitsPerSecond)) == OPUS_OK,
      tutti_opus_lookahead(handle) == Self.delayFrames
    else { return nil }
  }

  deinit { opus_encoder_destroy(handle) }

  func encode(pcm: [UInt8]) -> [UInt8] {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: Self.maxPacket) { packet in
      pcm.withUnsafeBytes { bytes in
        guard let samples = bytes.assumingMemoryBound(to: Int16.self).baseAddress,
          let output = packet.baseAddress
        else { return [] }
        let count = opus_encode(
          handle, samples, Int32(StreamGrid.framesPerPacket), output, Int32(packet.count))
        return Array(packet.prefix(max(Int(count), 0)))
      }
    }
  }
}

extension Codec {
  /// Frames between a sample going into the encoder and coming out of a decoder.
  var delayFrames: Int { self == .pcm ? 0 : OpusEncoder.delayFrames }

  /// Packets that a fresh decoder must hear before its output is right: RFC 7845 advises 80 ms.
  var preRollPackets: Int { self == .pcm ? 0 : 4 }
}
