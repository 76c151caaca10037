package import Audio
import Core
import Glibc

/// Interleaved stereo test signals.
package enum Signal {
  package static func tone(frames: Range<Int>, rate: Int, hertz: Double = 440) -> [Float] {
    frames.flatMap { frame in
      repeatElement(Float(0.5 * sin(2 * .pi * hertz * Double(frame) / Double(rate))), count: 2)
    }
  }

  /// Noise that swells and dies away, so that a variable bit rate really varies.
  package static func bursts(frames: Int, seed: UInt64) -> [Float] {
    var random = SeededRandom(seed: seed)
    return (0..<2 * frames).map { index in
      let level = max(sin(Double(index) / 9000), 0)
      return Float(
        Double.random(in: -0.5...0.5, using: &random) * level + 0.05 * sin(Double(index) / 40))
    }
  }

  package static func mp3(
    _ samples: [Float], rate: Int = 44_100, _ adjust: (inout MP3Encoder) -> Void = { _ in }
  )
    throws -> [UInt8]
  {
    var encoder = MP3Encoder()
    encoder.sampleRate = rate
    adjust(&encoder)
    return try encoder.encode(samples)
  }

  package static func maxDifference(_ left: some Sequence<Float>, _ right: some Sequence<Float>)
    -> Float
  {
    zip(left, right).reduce(0) { max($0, abs($1.0 - $1.1)) }
  }
}
