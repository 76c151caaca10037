import Glibc

/// A struck or plucked sound: a few partials that each die away. Crisp attacks make an echo
/// between two speakers easy to hear.
struct Instrument: Sendable {
  /// One decaying sine wave, at `ratio` times the note's frequency.
  struct Partial {
    let ratio: Double
    let level: Double
    /// Seconds to fall to 1/e.
    let decay: Double
  }

  static let marimba = Instrument([(1, 1, 0.3), (4, 0.35, 0.07), (9.9, 0.1, 0.025)])
  static let musicBox = Instrument([
    (1, 0.8, 0.7), (2, 0.15, 0.4), (5.4, 0.16, 0.12), (8.9, 0.05, 0.04),
  ])
  static let harp = Instrument([
    (1, 0.8, 0.6), (2, 0.4, 0.3), (3, 0.2, 0.18), (4, 0.1, 0.1), (5, 0.05, 0.06),
  ])
  static let kalimba = Instrument([(1, 1, 0.45), (3.02, 0.08, 0.1), (6.2, 0.22, 0.04)])
  static let electricPiano = Instrument([
    (1, 0.8, 0.9), (2, 0.3, 0.5), (3, 0.08, 0.3), (7, 0.06, 0.05),
  ])
  static let koto = Instrument([
    (1, 0.6, 0.4), (2, 0.35, 0.3), (3, 0.4, 0.2), (5, 0.2, 0.1), (7, 0.1, 0.06),
  ])
  static let bass = Instrument([(1, 1, 0.4), (2, 0.45, 0.22), (3, 0.15, 0.12)])
  static let kick = Instrument([(1, 1, 0.08), (1.9, 0.5, 0.03), (4.1, 0.2, 0.008)])
  static let woodblock = Instrument([(1, 1, 0.025), (2.6, 0.5, 0.012), (4.2, 0.25, 0.006)])
  static let tick = Instrument([
    (1, 0.5, 0.012), (1.34, 0.5, 0.01), (1.71, 0.4, 0.008), (2.23, 0.3, 0.006),
  ])

  private static let attackSeconds = 0.002

  private let partials: [Partial]

  private init(_ partials: [(ratio: Double, level: Double, decay: Double)]) {
    self.partials = partials.map(Partial.init)
  }

  /// Adds one note to interleaved stereo. `pitch` is a MIDI number, and `pan` runs from 0 to 1.
  func strike(
    _ pitch: Int, at seconds: Double, level: Double, pan: Double, into mix: inout [Float],
    sampleRate: Double
  ) {
    let start = Int(seconds * sampleRate)
    let frequency = 440 * pow(2, Double(pitch - 69) / 12)
    let left = cos(pan * .pi / 2)
    let right = sin(pan * .pi / 2)
    for partial in partials where frequency * partial.ratio < 16_000 {
      // A decaying sine is a point that turns and shrinks by the same amount each frame.
      let angle = 2 * .pi * frequency * partial.ratio / sampleRate
      let shrink = exp(-1 / (partial.decay * sampleRate))
      let turnX = shrink * cos(angle)
      let turnY = shrink * sin(angle)
      var x = level * partial.level
      var y = 0.0
      let length = min(Int(6 * partial.decay * sampleRate), mix.count / 2 - start)
      for frame in 0..<max(length, 0) {
        let sample = y * min(Double(frame) / (Self.attackSeconds * sampleRate), 1)
        mix[2 * (start + frame)] += Float(sample * left)
        mix[2 * (start + frame) + 1] += Float(sample * right)
        let turnedX = x * turnX - y * turnY
        y = x * turnY + y * turnX
        x = turnedX
      }
    }
  }
}
