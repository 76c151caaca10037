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
    for index in samples.indices {
      let left = Float(max(Self.glideFrames - framesDone - index / 2, 0)) / Float(Self.glideFrames)
      // A file of floats can hold anything, and a NaN would never leave the resampler.
      samples[index] =
        abs(samples[index]) < 1e6 ? samples[index] * (gain + left * (previous - gain)) : 0
    }
    framesDone += samples.count / 2
  }
}
