import Core

/// Composes and plays a tune: a theme, a contrast, the theme again and a closing chord.
struct Performance {
  static let sampleRate = 44_100
  private static let ringOutSeconds = 2.0
  private static let peak: Float = 0.7
  /// Where in a bar the melody's notes fall, in beats.
  private static let rhythms: [[Double]] = [
    [0, 1, 1.5, 2, 3], [0, 0.5, 1, 2, 2.5, 3], [0, 1.5, 2, 3, 3.5], [0, 1, 2, 2.5, 3, 3.5],
    [0, 0.5, 1.5, 2.5, 3],
  ]

  private let tune: Tune
  private var mix: [Float]

  /// The whole tune as interleaved stereo.
  static func samples(of tune: Tune, seed: UInt64) -> [Float] {
    var performance = Performance(tune)
    for (section, variation) in [0, 1, 0].enumerated() {
      var random = SeededRandom(seed: 2 * seed + UInt64(variation))
      performance.playSection(section, lift: 3 * variation, random: &random)
    }
    performance.playEnding(bar: 3 * tune.chords.count)
    let gain = peak / performance.mix.reduce(0.001) { max($0, abs($1)) }
    let count = performance.mix.count
    return performance.mix.enumerated().map { index, sample in
      sample * gain * min(Float(count - index) / Float(sampleRate), 1)
    }
  }

  private init(_ tune: Tune) {
    self.tune = tune
    let seconds = Double(3 * tune.chords.count * tune.beatsPerBar) * 60 / tune.tempo
    mix = [Float](
      repeating: 0, count: 2 * Int((seconds + Self.ringOutSeconds) * Double(Self.sampleRate)))
  }

  private mutating func playSection(_ section: Int, lift: Int, random: inout SeededRandom) {
    let figures = Array(Self.rhythms.shuffled(using: &random).prefix(2))
    var degree = 2 + lift
    for (index, root) in tune.chords.enumerated() {
      let bar = section * tune.chords.count + index
      let isLast = index == tune.chords.count - 1
      accompany(bar: bar, root: root, isFull: section > 0)
      for beat in isLast ? [0, 1, 2] : figures[index % 2] where beat < Double(tune.beatsPerBar) {
        // The melody moves by steps, leans back to its middle, and sits on the chord on the beat.
        let direction = Int.random(in: -3...3, using: &random) + lift + 2 >= degree ? 1 : -1
        degree += direction
        while beat == beat.rounded(), ![0, 2, 4].contains(((degree - root) % 7 + 7) % 7) {
          degree += direction
        }
        play(
          tune.lead, tune.pitch(degree), bar: bar, beat: beat, level: beat == 0 ? 1 : 0.8, pan: 0.45
        )
      }
    }
  }

  private mutating func accompany(bar: Int, root: Int, isFull: Bool) {
    for beat in 0..<tune.beatsPerBar {
      let time = Double(beat)
      let isStrong = beat == 0 || (beat == 2 && tune.beatsPerBar == 4)
      if isStrong {
        play(.bass, tune.pitch(root - 14), bar: bar, beat: time, level: 0.6)
        play(.kick, 33, bar: bar, beat: time, level: 0.7)
      } else {
        play(.woodblock, 81, bar: bar, beat: time, level: 0.25, pan: 0.6)
      }
      let chordTone = tune.pitch(root - 7 + [0, 2, 4, 2][beat])
      play(.harp, chordTone, bar: bar, beat: time + 0.5, level: 0.3, pan: 0.7)
      if isFull { play(.tick, 112, bar: bar, beat: time + 0.5, level: 0.12, pan: 0.3) }
    }
  }

  private mutating func playEnding(bar: Int) {
    play(.bass, tune.pitch(-14), bar: bar, beat: 0, level: 0.7)
    for (index, degree) in [-7, -3, 0, 2, 7].enumerated() {
      play(tune.lead, tune.pitch(degree), bar: bar, beat: Double(index) / 12, level: 0.45)
    }
  }

  private mutating func play(
    _ instrument: Instrument, _ pitch: Int, bar: Int, beat: Double, level: Double, pan: Double = 0.5
  ) {
    let seconds = (Double(bar * tune.beatsPerBar) + beat) * 60 / tune.tempo
    instrument.strike(
      pitch, at: seconds, level: level, pan: pan, into: &mix, sampleRate: Double(Self.sampleRate))
  }
}
