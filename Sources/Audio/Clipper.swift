package import Core
package import Media
package import Posix
import Stream

/// Cuts private previews and decodes announcements, on a thread of its own.
package struct Clipper {
  private static let kilobits: Int32 = 128
  private static let rampFrames = 240

  private var renderer: Renderer

  package init(helper: Helper) {
    renderer = Renderer(opusBitsPerSecond: 0, helper: helper)
  }

  /// A stretch of a track as an MP3 file, which every browser decodes. It is cut short at the
  /// track's end.
  package mutating func clip(of input: MixerInput, from position: MediaTime, span: TimeSpan)
    throws(Failure) -> [UInt8]
  {
    var samples = try self.samples(of: input, from: position, span: span).map { Float($0) / 32768 }
    samples += repeatElement(0, count: samples.isEmpty ? 2 * StreamGrid.framesPerPacket : 0)
    for index in 0..<2 * Self.rampFrames {
      let gain = Float(index / 2) / Float(Self.rampFrames)
      samples[index] *= gain
      samples[samples.count - 1 - index] *= gain
    }
    var encoder = MP3Encoder()
    encoder.sampleRate = StreamGrid.sampleRate
    encoder.kilobitsPerSecond = Self.kilobits
    return try encoder.encode(samples)
  }

  /// The same stretch as interleaved stereo at the stream's rate.
  package mutating func samples(of input: MixerInput, from position: MediaTime, span: TimeSpan)
    throws(Failure) -> [Int16]
  {
    var progress = SeekProgress.underWay
    while progress == .underWay { progress = try renderer.cue(input, at: position) }
    guard progress == .reached else { throw Failure("that part of it is not available yet") }
    renderer.start(at: .origin)
    defer { renderer.stop(keeping: input.item) }
    let count = StreamGrid.packet(at: StreamGrid.boundary(atOrAfter: .origin + span))
    let rendered = renderer.render(RenderOrder(wanted: [.pcm: 0], window: 0..<count, batch: count))
    let samples = (rendered.packets[.pcm] ?? []).flatMap { [Int16](pcmPacket: $0) }
    if samples.isEmpty, let reason = rendered.trackEnd?.failure { throw Failure(reason) }
    return samples
  }
}
