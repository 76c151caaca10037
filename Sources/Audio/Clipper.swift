package import Core
package import Media
package import Posix
import Stream

/// Cuts private previews, on a thread of its own.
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
    var progress = SeekProgress.underWay
    while progress == .underWay { progress = try renderer.cue(input, at: position) }
    guard progress == .reached else { throw Failure("that part of it is not available yet") }
    renderer.start(at: .origin)
    defer { renderer.stop(keeping: input.item) }
    let count = StreamGrid.packet(at: StreamGrid.boundary(atOrAfter: .origin + span))
    let rendered = renderer.render(RenderOrder(wanted: [.pcm: 0], window: 0..<count, batch: count))
    var samples = (rendered.packets[.pcm] ?? []).flatMap { packet in
      [Int16](pcmPacket: packet).map { Float($0) / 32768 }
    }
    if samples.isEmpty, let reason = rendered.trackEnd?.failure { throw Failure(reason) }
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
}
