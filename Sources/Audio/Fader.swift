/// Applies each track's gain. At a join it glides from the last one, as a step would click.
struct Fader {
  private static let glideFrames = 256

  private var gain: Float?
  private var previous: Float = 1
  private var framesDone = 0

  mutating func move(to input: MixerInput) {
    // The previous gain must not make the new track clip.
    let ceiling = input.opener.peak.map { Float(1 / $0) } ?? 1
    previous = min(gain ?? input.gain, max(ceiling, input.gain))
    gain = input.gain
    framesDone = 0
  }

  mutating func apply(to samples: inout [Float]) {
    guard let gain else { return }
    let gliding = min(2 * max(Self.glideFrames - framesDone, 0), samples.count)
    for index in 0..<gliding {
      let left = Float(Self.glideFrames - framesDone - index / 2) / Float(Self.glideFrames)
      samples[index] = Self.scale(samples[index], by: gain + left * (previous - gain))
    }
    samples.withUnsafeMutableBufferPointer {
      for index in gliding..<$0.count { $0[index] = Self.scale($0[index], by: gain) }
    }
    framesDone += samples.count / 2
  }

  /// A file of floats can hold anything, and a NaN would never leave the resampler.
  private static func scale(_ sample: Float, by gain: Float) -> Float {
    abs(sample) < 1e6 ? sample * gain : 0
  }
}
