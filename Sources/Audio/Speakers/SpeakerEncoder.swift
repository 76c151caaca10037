package import Core
import Stream

/// Turns a room's PCM packets into packets of a speaker's format, one for one.
package final class SpeakerEncoder {
  private let format: SpeakerFormat
  private let opus: (any PacketEncoder)?
  private let resampler: PacketResampler?

  package init(_ format: SpeakerFormat, opusBitsPerSecond: Int) {
    self.format = format
    let isOpus = format.codec == .opus
    opus = isOpus ? Codec.opus.makeEncoder(opusBitsPerSecond: opusBitsPerSecond) : nil
    resampler = format.needsResampling ? PacketResampler(to: format) : nil
  }

  /// FLAC comes as a frame with the number 0. `FLACFrame.numbered` gives it its place.
  package func encode(pcm: [UInt8]) -> [UInt8] {
    // An Opus decoder gives any rate and number of channels that it is asked for.
    if format.codec == .opus { return opus?.encode(pcm: pcm) ?? [] }
    let original = [Int16](pcmPacket: pcm)
    let samples = widened(resampler?.convert(original) ?? original)
    if format.codec == .flac { return FLACFrame.encode(samples, as: format) }
    var bytes: [UInt8] = []
    for sample in samples {
      withUnsafeBytes(of: sample.littleEndian) { bytes += $0.prefix(format.bits / 8) }
    }
    return bytes
  }

  /// With the format's channels and depth.
  private func widened(_ stereo: [Int16]) -> [Int32] {
    let shift = format.bits - 16
    guard format.channels == 1 else { return stereo.map { Int32($0) << shift } }
    return stride(from: 0, to: stereo.count, by: 2).map {
      ((Int32(stereo[$0]) + Int32(stereo[$0 + 1])) / 2) << shift
    }
  }
}

extension SpeakerFormat {
  /// How much later a sample comes out of a decoder than it went into the encoder.
  package var delay: TimeSpan {
    if codec == .opus { return StreamGrid.span(ofFrames: Core.Codec.opus.delayFrames) }
    let frames = needsResampling ? PacketResampler.delayFrames(at: sampleRate) : 0
    return TimeSpan(seconds: Double(frames) / Double(sampleRate)) ?? .zero
  }

  fileprivate var needsResampling: Bool { codec != .opus && sampleRate != StreamGrid.sampleRate }
}
