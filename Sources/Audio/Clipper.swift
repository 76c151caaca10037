package import Core
package import Media
package import Posix

/// Cuts private previews, on a thread of its own.
package struct Clipper {
  private static let kilobits: Int32 = 128
  private static let rampFrames = 240

  private var deck: Deck

  package init(helper: Helper) {
    deck = Deck(opusBitsPerSecond: 0, helper: helper)
  }

  /// A stretch of a track as an MP3 file, which every browser decodes. It is cut short at the
  /// track's end.
  package mutating func clip(of source: Source, from position: MediaTime, span: TimeSpan)
    throws(Failure) -> [UInt8]
  {
    while !(try deck.cue(source, at: position)) {}
    deck.start(at: .origin)
    defer { deck.stop(keeping: source.path) }
    let count = StreamGrid.packet(at: StreamGrid.boundary(atOrAfter: .origin + span))
    let rendered = deck.render(RenderOrder(wanted: [.pcm: 0], window: 0..<count, batch: count))
    var samples = (rendered.packets[.pcm] ?? []).flatMap { packet in
      packet.withUnsafeBytes {
        $0.bindMemory(to: Int16.self).map { Float(Int16(littleEndian: $0)) / 32768 }
      }
    }
    if samples.isEmpty, let reason = rendered.trackEnd?.failure { throw Failure(reason) }
    samples += repeatElement(0, count: samples.isEmpty ? 2 * StreamGrid.framesPerPacket : 0)
    for index in 0..<2 * Self.rampFrames {
      let gain = Float(index / 2) / Float(Self.rampFrames)
      samples[index] *= gain
      samples[samples.count - 1 - index] *= gain
    }
    var encoder = MP3Encoder()
    (encoder.sampleRate, encoder.kilobitsPerSecond) = (StreamGrid.sampleRate, Self.kilobits)
    return try encoder.encode(samples)
  }
}
