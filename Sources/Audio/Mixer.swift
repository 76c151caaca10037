package import Core
import Posix

/// Where rendering ran out of a track.
package struct TrackEnd: Equatable, Sendable {
  /// When the track's last sample will have been heard.
  package let instant: ServerInstant
  package let failure: String?
  /// The track has not ended, but is at its checkpoint, which is this position.
  package var checkpoint: MediaTime?
  /// How much longer an earlier track is still fading out.
  package var overlap = TimeSpan.zero
}

/// One epoch's tracks, joined without a gap or crossfaded, and cut into 16-bit packets.
final class Mixer {
  private static let framesPerRead = 4608
  /// A skip ends this long before its goal, so that the jump in the samples is out of the resampler by then.
  private static let skipMargin = TimeSpan.milliseconds(200)
  static let samplesPerPacket = StreamGrid.framesPerPacket * StreamGrid.channels

  private let start: ServerInstant
  private var source: (any AudioSource)?
  /// As a frame of the source.
  private var checkpoint: Int?
  private var isAtCheckpoint = false
  /// The frame that the source must seek to before it is read again, after a skip.
  private var seekTarget: Int?
  /// The previous track, while it fades out.
  private var tail: FadeOut?
  private var fader = Fader()
  /// Kept across tracks of one rate, so that its filter runs straight through a gapless join.
  private var resampler: Resampler?
  /// Frames that were skipped, or made by earlier resamplers.
  private var earlierFrames = 0
  private var samples: [Float] = []
  private var unreportedEnd: TrackEnd?
  private var isFinished = false
  /// The last render stopped short, because the source had no more yet.
  private(set) var isUnderrun = false

  init(start: ServerInstant) {
    self.start = start
  }

  /// Everything has been rendered, and nothing will follow.
  var isExhausted: Bool { isFinished && samples.isEmpty }

  func play(_ next: any AudioSource, as input: MixerInput) {
    fader.move(to: input)
    do {
      if resampler?.inputRate != next.sampleRate || resampler?.speed != input.speed {
        drain()
        resampler = try Resampler(inputRate: next.sampleRate, speed: input.speed)
      }
      source = next
      playOn(until: input.checkpoint)
    } catch {
      endTrack(failure: error)
    }
  }

  func isReading(_ other: any AudioSource) -> Bool { other === source || other === tail?.source }

  /// Goes on from a checkpoint to another, or to the track's end.
  func playOn(until position: MediaTime?) {
    isAtCheckpoint = false
    checkpoint = source.flatMap { position?.ticks(perSecond: Int64($0.sampleRate)) }.map(Int.init)
  }

  /// From a checkpoint, lets the rest of the track fade out under whatever comes next.
  func fadeOut(over span: TimeSpan) {
    guard let source, let resampler else { return }
    var next = FadeOut(source: source, resampler: resampler, fader: fader, span: span)
    self.source = nil
    self.resampler = nil
    fader = Fader()
    earlierFrames += resampler.framesOwed
    append(next.take(frames: resampler.framesHeld))
    tail = next
  }

  func endTrack(failure: Failure?) {
    source = nil
    seekTarget = nil
    unreportedEnd = TrackEnd(
      instant: reached, failure: failure?.reason,
      overlap: StreamGrid.span(ofFrames: tail?.framesLeft ?? 0))
  }

  /// Pads with silence: to a whole packet, and one more to carry a codec's delayed tail.
  func finish() {
    drain()
    append([Float](repeating: 0, count: (tail?.framesLeft ?? 0) * StreamGrid.channels))
    let padding = 2 * Self.samplesPerPacket - samples.count % Self.samplesPerPacket
    samples += repeatElement(0, count: padding)
    isFinished = true
  }

  /// The track goes on at least until this instant, and `skip` can get there.
  var skippableEnd: ServerInstant { reached + .seconds(isUnderrun ? 0 : skippableSeconds) }

  /// Passes over audio that nobody has heard, without decoding it. Returns how many packets that is.
  /// It skips whole seconds, which at normal speed are whole frames, so the timeline stays exact.
  func skip(toward goal: ServerInstant) -> Int {
    let wanted = Int((goal - Self.skipMargin - reached).nanoseconds / 1_000_000_000)
    guard wanted > 0, skippableSeconds > 0, let source else { return 0 }
    let seconds = min(wanted, skippableSeconds)
    seekTarget = (seekTarget ?? source.position) + seconds * framesPerThousandSeconds / 1000
    earlierFrames += seconds * StreamGrid.sampleRate
    return seconds * StreamGrid.sampleRate / StreamGrid.framesPerPacket
  }

  /// Up to `count` packets. After a track's end or a checkpoint there are no more until it is answered.
  func render(count: Int) -> (packets: [[UInt8]], end: TrackEnd?) {
    isUnderrun = false
    while samples.count < count * Self.samplesPerPacket, !isAtCheckpoint, !isUnderrun,
      let source, let resampler
    {
      guard seekTarget == nil else {
        seekAfterSkip()
        continue
      }
      let wanted = min(Self.framesPerRead, checkpoint.map { $0 - source.position } ?? .max)
      guard wanted > 0 else {
        let position = MediaTime(
          value: Int64(source.position), timescale: Int32(clamping: source.sampleRate))
        unreportedEnd = TrackEnd(instant: reached, failure: nil, checkpoint: position)
        isAtCheckpoint = true
        break
      }
      do {
        switch try source.read(frames: wanted) {
        case .samples(var decoded):
          fader.apply(to: &decoded)
          append(resampler.convert(decoded))
        case .pending: isUnderrun = true
        case .ended: endTrack(failure: nil)
        }
      } catch {
        endTrack(failure: error)
      }
    }
    let packets = (0..<min(count, samples.count / Self.samplesPerPacket)).map(packet)
    samples.removeFirst(packets.count * Self.samplesPerPacket)
    return (packets, unreportedEnd.take())
  }

  /// When all that has been decoded will have been heard.
  private var reached: ServerInstant {
    start + StreamGrid.span(ofFrames: earlierFrames) + (resampler?.span ?? .zero)
  }

  /// Of the source, at the speed at which it plays.
  private var framesPerThousandSeconds: Int {
    resampler.map { $0.inputRate * Int($0.speed.thousandths) } ?? 0
  }

  /// The last second before the track's end or checkpoint is not skipped.
  private var skippableSeconds: Int {
    guard tail == nil, framesPerThousandSeconds > 0, let source = source as? any SeekableSource,
      let length = source.indexedLength
    else { return 0 }
    let left = min(length, checkpoint ?? .max) - (seekTarget ?? source.position)
    return max(Int(Double(left) * 1000 / Double(framesPerThousandSeconds)) - 1, 0)
  }

  private func seekAfterSkip() {
    guard let target = seekTarget, let source = source as? any SeekableSource else { return }
    do {
      let progress = try source.seek(toFrame: target)
      if progress == .reached { seekTarget = nil }
      isUnderrun = progress == .pending
    } catch {
      endTrack(failure: error)
    }
  }

  private func append(_ fresh: consuming [Float]) {
    tail?.mix(into: &fresh)
    if tail?.framesLeft == 0 { tail = nil }
    samples += fresh
  }

  private func drain() {
    guard let finished = resampler.take() else { return }
    append(finished.drain())
    earlierFrames += finished.framesOwed
  }

  private func packet(_ index: Int) -> [UInt8] {
    // Adding this to a small float leaves it, rounded, in the low bits. Unlike `rounded` and `Int16`,
    // that has no call and no check, so the compiler does several samples at once.
    let shift: Float = 0x1.8p23
    let count = Self.samplesPerPacket
    return [UInt8](unsafeUninitializedCapacity: 2 * count) { bytes, filled in
      let output = UnsafeMutableRawBufferPointer(bytes)
      samples[index * count..<(index + 1) * count].withUnsafeBufferPointer { floats in
        for place in 0..<count {
          // A damaged frame can decode to anything, NaN included.
          let scaled = floats[place].isNaN ? 0 : min(max(floats[place] * 32768, -32768), 32767)
          let sample = Int16(truncatingIfNeeded: (scaled + shift).bitPattern)
          output.storeBytes(of: sample.littleEndian, toByteOffset: 2 * place, as: Int16.self)
        }
      }
      filled = 2 * count
    }
  }
}
