import COpus
import Core
import Stream

/// Turns PCM packets into one codec's packets, one for one.
protocol PacketEncoder {
  func encode(pcm: [UInt8]) -> [UInt8]
}

extension Codec {
  private static let lowOpusBitsPerSecond = 40_000

  /// Nil if the codec's library refuses its settings.
  func makeEncoder(opusBitsPerSecond: Int) -> (any PacketEncoder)? {
    switch self {
    case .pcm: PCMEncoder()
    case .opus: OpusEncoder(bitsPerSecond: opusBitsPerSecond)
    case .opusLow: OpusEncoder(bitsPerSecond: min(Self.lowOpusBitsPerSecond, opusBitsPerSecond))
    }
  }
}

private struct PCMEncoder: PacketEncoder {
  func encode(pcm: [UInt8]) -> [UInt8] { pcm }
}

private final class OpusEncoder: PacketEncoder {
  private static let maxPacketBytes = 1275
  /// From this bit rate on, complexity 4 sounds like 10 and takes half the time: see docs/performance.md.
  /// Below it, the analysis that higher complexities run tells speech from music.
  private static let minBitsForLowComplexity = 96_000

  private let handle: OpaquePointer

  init?(bitsPerSecond: Int) {
    guard
      let handle = opus_encoder_create(
        Int32(StreamGrid.sampleRate), Int32(StreamGrid.channels), OPUS_APPLICATION_AUDIO, nil)
    else { return nil }
    self.handle = handle
    let complexity: Int32 = bitsPerSecond >= Self.minBitsForLowComplexity ? 4 : 10
    guard tutti_opus_set_bitrate(handle, Int32(clamping: bitsPerSecond)) == OPUS_OK,
      tutti_opus_set_complexity(handle, complexity) == OPUS_OK,
      tutti_opus_lookahead(handle) == Codec.opus.delayFrames
    else { return nil }
  }

  deinit { opus_encoder_destroy(handle) }

  func encode(pcm: [UInt8]) -> [UInt8] {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: Self.maxPacketBytes) { packet in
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
