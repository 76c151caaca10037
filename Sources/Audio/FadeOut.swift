import Core
import Glibc

/// The end of a track, fading out under the start of the next at constant power.
struct FadeOut {
  private static let framesPerRead = 4608
  /// Two peaks that meet can pass full scale. Above this they are rounded off, not clipped.
  private static let knee: Float = 0.9

  let source: any AudioSource
  private let resampler: Resampler
  private var fader: Fader
  private let frames: Int
  private var framesMixed = 0
  private var ready: [Float] = []
  private var hasRunOut = false

  init(source: any AudioSource, resampler: Resampler, fader: Fader, span: TimeSpan) {
    self.source = source
    self.resampler = resampler
    self.fader = fader
    frames = Int(MediaTime(span).ticks(perSecond: Int64(StreamGrid.sampleRate)) ?? 0)
  }

  var framesLeft: Int { frames - framesMixed }

  /// The next frames, at full level. Silence makes up for a source that ends or fails early.
  mutating func take(frames count: Int) -> [Float] {
    let wanted = count * StreamGrid.channels
    while ready.count < wanted, !hasRunOut {
      if case .samples(var decoded)? = try? source.read(frames: Self.framesPerRead) {
        fader.apply(to: &decoded)
        ready += resampler.convert(decoded)
      } else {
        hasRunOut = true
        ready += resampler.drain()
      }
    }
    ready += repeatElement(0, count: max(wanted - ready.count, 0))
    defer { ready.removeFirst(wanted) }
    return Array(ready.prefix(wanted))
  }

  mutating func mix(into incoming: inout [Float]) {
    let count = min(incoming.count / StreamGrid.channels, framesLeft)
    let outgoing = take(frames: count)
    for frame in 0..<count {
      let angle = Float(Double(framesMixed + frame) / Double(frames) * .pi / 2)
      let rising = sin(angle)
      let falling = cos(angle)
      for index in 2 * frame...2 * frame + 1 {
        incoming[index] = Self.limited(incoming[index] * rising + outgoing[index] * falling)
      }
    }
    framesMixed += count
  }

  private static func limited(_ sample: Float) -> Float {
    guard abs(sample) > knee else { return sample }
    let rounded = knee + (1 - knee) * tanh((abs(sample) - knee) / (1 - knee))
    return sample < 0 ? -rounded : rounded
  }
}
