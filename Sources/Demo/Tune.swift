/// The recipe for one demo tune.
struct Tune: Sendable {
  private static let major = [0, 2, 4, 5, 7, 9, 11]
  private static let minor = [0, 2, 3, 5, 7, 8, 10]
  private static let dorian = [0, 2, 3, 5, 7, 9, 10]
  private static let mixolydian = [0, 2, 4, 5, 7, 9, 10]

  static let all = [
    Tune("First Light", .marimba, tonic: 72, major, chords: [0, 4, 5, 3], tempo: 112),
    Tune("Paper Boats", .musicBox, tonic: 77, major, chords: [0, 3, 1, 4], tempo: 126, beats: 3),
    Tune("Night Tram", .electricPiano, tonic: 69, minor, chords: [0, 5, 2, 6], tempo: 96),
    Tune("Orchard Steps", .harp, tonic: 67, major, chords: [0, 5, 3, 4], tempo: 120),
    Tune("Rain on Tin", .kalimba, tonic: 74, dorian, chords: [0, 3, 0, 6], tempo: 104),
    Tune("Lantern Market", .koto, tonic: 64, minor, chords: [0, 6, 5, 6], tempo: 116),
    Tune("Kite Weather", .marimba, tonic: 70, mixolydian, chords: [0, 6, 3, 0], tempo: 138),
    Tune("Snow Globe", .musicBox, tonic: 76, minor, chords: [0, 3, 5, 4], tempo: 108, beats: 3),
    Tune("Corner Cafe", .electricPiano, tonic: 63, major, chords: [1, 4, 0, 5], tempo: 100),
    Tune("Tide Pools", .harp, tonic: 71, dorian, chords: [0, 2, 3, 0], tempo: 132, beats: 3),
    Tune("Bicycle Bell", .kalimba, tonic: 75, major, chords: [0, 2, 3, 4], tempo: 128),
    Tune("Last Ferry", .koto, tonic: 66, mixolydian, chords: [0, 4, 6, 3], tempo: 92),
  ]

  let title: String
  let lead: Instrument
  /// The key note, as a MIDI number.
  let tonic: Int
  let scale: [Int]
  /// Each bar's root, as a degree of the scale.
  let chords: [Int]
  /// Beats a minute.
  let tempo: Double
  let beatsPerBar: Int

  private init(
    _ title: String, _ lead: Instrument, tonic: Int, _ scale: [Int], chords: [Int], tempo: Double,
    beats: Int = 4
  ) {
    self.title = title
    self.lead = lead
    self.tonic = tonic
    self.scale = scale
    self.chords = chords
    self.tempo = tempo
    beatsPerBar = beats
  }

  /// The MIDI number of a degree of the scale, which may lie in another octave.
  func pitch(_ degree: Int) -> Int {
    let step = (degree % scale.count + scale.count) % scale.count
    return tonic + scale[step] + 12 * ((degree - step) / scale.count)
  }
}
