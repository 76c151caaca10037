/// The encoding in which a speaker of another maker is sent audio.
package struct SpeakerFormat: Hashable, Sendable {
  /// A codec's name on the wire.
  package enum Codec: String, CaseIterable, Sendable {
    case pcm, flac, opus
  }

  private static let packetsPerSecond = StreamGrid.sampleRate / StreamGrid.framesPerPacket

  package let codec: Codec
  package let sampleRate: Int
  package let channels: Int
  package let bits: Int

  /// At the rate and depth of a room's stream.
  package init(_ codec: Codec) {
    self.codec = codec
    sampleRate = StreamGrid.sampleRate
    channels = StreamGrid.channels
    bits = 16
  }

  /// Nil for a format that the server cannot make. A packet must hold a whole number of frames.
  package init?(_ codec: Codec, sampleRate: Int, channels: Int, bits: Int) {
    let isPossible =
      switch codec {
      case .pcm: [16, 24, 32].contains(bits)
      case .flac: [16, 24].contains(bits)
      case .opus: [8000, 12_000, 16_000, 24_000, 48_000].contains(sampleRate)
      }
    guard isPossible, (1...2).contains(channels), (8000...192_000).contains(sampleRate),
      sampleRate.isMultiple(of: Self.packetsPerSecond)
    else { return nil }
    self.codec = codec
    self.sampleRate = sampleRate
    self.channels = channels
    self.bits = codec == .opus ? 16 : bits
  }

  package var framesPerPacket: Int { sampleRate / Self.packetsPerSecond }

  /// FLAC stores noise as it is, with a few bytes around it.
  package var maxPacketBytes: Int {
    let plain = framesPerPacket * channels * bits / 8
    return codec == .opus ? 1275 : codec == .flac ? plain + 32 : plain
  }
}
