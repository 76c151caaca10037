package import Core
import Posix

/// Where rendering ran out of a track.
package struct TrackEnd: Equatable, Sendable {
  /// When the track's last sample will have been heard.
  package let instant: ServerInstant
  package let failure: String?
}

/// One epoch's tracks, joined without a gap and cut into 16-bit packets.
final class Programme {
  private static let framesPerRead = 4608
  private static let samplesPerPacket = StreamGrid.framesPerPacket * StreamGrid.channels

  private let start: ServerInstant
  private var decoder: TrackReader?
  private var fader = Fader()
  /// Kept across tracks of one rate, so that its filter runs straight through a gapless join.
  private var resampler: Resampler?
  /// Frames made by earlier resamplers.
  private var earlierFrames = 0
  private var samples: [Float] = []
  private var unreportedEnd: TrackEnd?
  private var isFinished = false

  init(start: ServerInstant) {
    self.start = start
  }

  /// All has been rendered, and nothing will follow.
  var isExhausted: Bool { isFinished && samples.isEmpty }

  func play(_ next: TrackReader, as source: Source) {
    fader.move(to: source)
    do {
      if resampler?.inputRate != next.sampleRate {
        drain()
        resampler = try Resampler(inputRate: next.sampleRate)
      }
      decoder = next
    } catch {
      endTrack(failure: error)
    }
  }

  func endTrack(failure: Failure?) {
    decoder = nil
    let played = resampler.flatMap {
      MediaTime(value: Int64($0.framesIn), timescale: Int32(clamping: $0.inputRate)).span
    }
    let instant = start + StreamGrid.span(ofFrames: earlierFrames) + (played ?? .zero)
    unreportedEnd = TrackEnd(instant: instant, failure: failure?.reason)
  }

  /// Pads with silence: to a whole packet, and one more to carry a codec's delayed tail.
  func finish() {
    drain()
    let padding = 2 * Self.samplesPerPacket - samples.count % Self.samplesPerPacket
    samples += repeatElement(0, count: padding)
    isFinished = true
  }

  /// Up to `count` packets. After a track's end there are no more until `play` or `finish`.
  func render(count: Int) -> (packets: [[UInt8]], end: TrackEnd?) {
    while samples.count < count * Self.samplesPerPacket, let decoder, let resampler {
      do {
        var decoded = try decoder.read(frames: Self.framesPerRead)
        fader.apply(to: &decoded)
        if decoded.isEmpty { endTrack(failure: nil) } else { samples += resampler.convert(decoded) }
      } catch {
        endTrack(failure: error)
      }
    }
    let packets = (0..<min(count, samples.count / Self.samplesPerPacket)).map(packet)
    samples.removeFirst(packets.count * Self.samplesPerPacket)
    return (packets, unreportedEnd.take())
  }

  private func drain() {
    guard let finished = resampler.take() else { return }
    samples += finished.drain()
    earlierFrames += finished.framesOwed
  }

  private func packet(_ index: Int) -> [UInt8] {
    let source = samples[(index * Self.samplesPerPacket)...].prefix(Self.samplesPerPacket)
    let quantised = source.map { sample in
      // A damaged frame can decode to anything, NaN included.
      Int16(sample.isNaN ? 0 : min(max(sample * 32768, -32768), 32767).rounded()).littleEndian
    }
    return quantised.withUnsafeBytes { Array($0) }
  }
}
