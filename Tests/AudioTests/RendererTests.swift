import Audio
import Core
import Glibc
import Media
import Posix
import Stream
import TestSupport
import Testing

struct CountedOpener: SourceOpener {
  let file: AudioFile
  let opens: Lock<Int>

  var peak: Double? { file.peak }
  func canReuse(_ source: any AudioSource) -> Bool { file.canReuse(source) }

  func open(helper: Helper) throws(Failure) -> (any AudioSource)? {
    opens.withLock { $0 += 1 }
    return try file.open(helper: helper)
  }
}

/// A source that cannot seek, and gives what it is told to.
final class ScriptedSource: AudioSource, SourceOpener, @unchecked Sendable {
  let sampleRate = 48_000
  let position = 0
  let peak: Double? = nil
  var reads: [SourceRead] = []

  func read(frames: Int) -> SourceRead { reads.isEmpty ? .pending : reads.removeFirst() }
  func open(helper: Helper) -> (any AudioSource)? { self }
  func canReuse(_ source: any AudioSource) -> Bool { true }
}

@Suite struct RendererTests {
  static let start = StreamGrid.start(ofPacket: 100)
  let scratch: Scratch
  let opens = Lock(0)
  var gains: [Path: Float] = [:]
  /// Where each track starts to fade out, and for how long.
  var fades: [Path: (start: MediaTime, span: TimeSpan)] = [:]
  var renderer = Renderer(opusBitsPerSecond: 128_000, helper: Helper(.playback))

  init() throws { scratch = try Scratch() }

  func tone(_ name: String, frames: Range<Int>, rate: Int = 44_100) throws -> Path {
    try scratch.write(
      name,
      Signal.mp3(Signal.tone(frames: frames, rate: rate), rate: rate) {
        $0.kilobitsPerSecond = rate < 32_000 ? 160 : 320
      })
  }

  /// As analysed, so that it is decoded in this process. End-to-end tests cover the helper.
  func source(_ path: Path) -> MixerInput {
    var file = AudioFile(path)
    file.analysed = try? (FileStatus(of: path).stamp, analyse(path))
    var input = MixerInput(
      item: TrackID(path.text), opener: CountedOpener(file: file, opens: opens))
    input.gain = gains[path] ?? 1
    input.checkpoint = fades[path]?.start
    return input
  }

  /// Renders all of `tracks` as one epoch.
  mutating func play(_ tracks: [Path], from position: MediaTime = .zero) throws -> (
    samples: [Float], ends: [TrackEnd]
  ) {
    var rest = tracks.dropFirst()
    _ = try renderer.cue(source(tracks[0]), at: position)
    renderer.start(at: Self.start)
    var (packets, ends) = ([[UInt8]](), [TrackEnd]())
    while true {
      let rendered = renderer.render(
        RenderOrder(wanted: [.pcm: 100 + packets.count], window: 100..<10_000, batch: 25))
      packets += rendered.packets[.pcm] ?? []
      if let end = rendered.trackEnd {
        if end.checkpoint != nil, let fade = fades[tracks[ends.count]] {
          renderer.fadeOut(over: fade.span)
        }
        ends.append(end)
        renderer.follow(with: rest.popFirst().map(source))
      }
      guard rendered.isExhausted else { continue }
      let samples = packets.flatMap {
        $0.withUnsafeBytes { $0.bindMemory(to: Int16.self).map { Float($0) / 32768 } }
      }
      return (samples, ends)
    }
  }

  @Test mutating func anEpochThatBeginsAsTheRoomComesToRestStillRenders() throws {
    _ = try renderer.cue(source(tone("a.mp3", frames: 0..<44_100)), at: .zero)
    renderer.start(at: Self.start, speed: .paused)
    let order = RenderOrder(wanted: [.pcm: 100], window: 100..<10_000, batch: 100)
    let rendered = renderer.render(order)
    #expect(rendered.trackEnd != nil)
  }

  @Test(arguments: [8000, 44_100, 48_000])
  mutating func whatFollowsASkipIsWhatWouldHaveBeenRendered(rate: Int) throws {
    let track = try tone("a.mp3", frames: 0..<8 * rate + 123, rate: rate)
    let whole = try play([track])
    _ = try renderer.cue(source(track), at: .zero)
    renderer.start(at: Self.start)
    let first = renderer.render(RenderOrder(wanted: [:], window: 100..<10_000, batch: 12))
    #expect((400..<460).contains(first.skippableEnd))
    let rest = renderer.render(RenderOrder(wanted: [.pcm: 377], window: 377..<10_000, batch: 240))
    let samples = (rest.packets[.pcm] ?? []).flatMap {
      $0.withUnsafeBytes { $0.bindMemory(to: Int16.self).map { Float($0) / 32768 } }
    }
    #expect(rest.trackEnd == whole.ends.first && samples.count > 200_000)
    let errors = zip(samples, whole.samples.dropFirst(277 * 1920)).map { abs($0 - $1) }
    #expect(errors.allSatisfy { $0 < 1e-3 })
  }

  @Test mutating func anAlbumCutInMidWaveformPlaysAsOne() throws {
    let cuts = [0, 20_011, 33_333, 66_150]
    let tracks = try zip(cuts, cuts.dropFirst()).map { try tone("\($0).mp3", frames: $0..<$1) }
    let (samples, ends) = try play(tracks)
    let whole = Signal.tone(frames: 0..<72_000, rate: 48_000)
    // MP3 blurs a few samples at each cut. One sample added or lost would put all later ones out.
    let errors = zip(samples, whole).map { abs($0 - $1) }.dropFirst(200).dropLast(200)
    #expect(errors.allSatisfy { $0 < 0.1 } && errors.count { $0 > 0.005 } < 100)
    #expect(samples.dropFirst(whole.count).allSatisfy { $0 == 0 })
    #expect(
      ends.map { $0.instant - Self.start }
        == cuts.dropFirst().map { MediaTime(value: Int64($0), timescale: 44_100).span })
  }

  @Test(arguments: [Encoding.flac, .vorbis, .opus, .alac, .wav])
  mutating func noSampleIsAddedOrLostBetweenAlbumTracks(encoding: Encoding) throws {
    let rate = encoding == .opus ? 48_000 : 44_100
    let cuts = [0, 20_011, 33_333, 3 * rate / 2]
    let tracks = try zip(cuts, cuts.dropFirst()).map {
      try scratch.encode(Signal.tone(frames: $0..<$1, rate: rate), rate: rate, as: encoding)
    }
    let (samples, ends) = try play(tracks)
    let whole = Signal.tone(frames: 0..<72_000, rate: 48_000)
    // One sample added or lost would put all later ones out by 0.029.
    let errors = zip(samples, whole).map { abs($0 - $1) }.dropFirst(200).dropLast(200)
    #expect(errors.count { $0 > 0.015 } <= (encoding.isLossless ? 0 : 2000))
    #expect(samples.dropFirst(whole.count).allSatisfy { $0 == 0 })
    #expect(
      ends.map { $0.instant - Self.start }
        == cuts.dropFirst().map { MediaTime(value: Int64($0), timescale: Int32(rate)).span })
  }

  @Test mutating func formatsAndRatesMixOnOneExactTimeline() throws {
    let parts: [(Encoding, Int)] = [
      (.flac, 96_000), (.vorbis, 44_100), (.aiff, 8000), (.opus, 48_000), (.wav, 88_200),
    ]
    let tracks = try parts.map {
      try scratch.encode(Signal.tone(frames: 0..<$1 / 2, rate: $1), rate: $1, as: $0)
    }
    let (samples, ends) = try play(tracks)
    #expect(ends.map { $0.instant - Self.start } == (1...5).map { .milliseconds(500 * $0) })
    let whole = Signal.tone(frames: 0..<120_000, rate: 48_000)
    #expect(Signal.maxDifference(samples.dropFirst(200_000), whole[200_000..<230_000]) < 0.001)
  }

  @Test mutating func aChangeOfGainAtAJoinGlides() throws {
    let tracks = try [0..<12_027, 12_027..<24_000].map {
      try scratch.encode(Signal.tone(frames: $0, rate: 48_000), rate: 48_000, as: .flac)
    }
    gains = [tracks[0]: 1.5, tracks[1]: 0.5]
    let samples = try play(tracks).samples.prefix(48_000)
    #expect(abs((samples.prefix(20_000).max() ?? 0) - 0.75) < 0.001)
    #expect(abs((samples.suffix(20_000).max() ?? 0) - 0.25) < 0.001)
    #expect(Signal.maxDifference(samples, samples.dropFirst(2)) < 0.05)
  }

  @Test(arguments: [44_100, 48_000]) mutating func aCrossfadeFollowsSineAndCosineToTheSample(
    rate: Int
  ) throws {
    let tracks = try [rate, 32_000].map {
      try scratch.encode(Signal.tone(frames: 0..<$0, rate: $0), rate: $0, as: .flac)
    }
    fades[tracks[0]] = (MediaTime(.milliseconds(700)), .milliseconds(300))
    let (samples, ends) = try play(tracks)
    #expect(ends.map { $0.instant - Self.start } == [700, 1700].map(TimeSpan.milliseconds))
    let tone = Signal.tone(frames: 0..<48_000, rate: 48_000)
    let expected = (0..<2 * 81_600).map { index -> Float in
      let angle = Float(min(max(index / 2 - 33_600, 0), 14_400)) / 14_400 * .pi / 2
      return (index < 96_000 ? tone[index] * cos(angle) : 0)
        + (index >= 67_200 ? tone[index - 67_200] * sin(angle) : 0)
    }
    #expect(Signal.maxDifference(samples.dropFirst(1000), expected[1000..<160_000]) < 0.002)
  }

  @Test mutating func aTrackFadesIntoItselfAndOutOverOneThatCannotBeOpened() throws {
    let track = try tone("a.mp3", frames: 0..<44_100)
    fades[track] = (MediaTime(.milliseconds(700)), .milliseconds(300))
    let (samples, ends) = try play([track, track, scratch.path / "gone.mp3"])
    #expect(ends.map { $0.instant - Self.start } == [700, 1400, 1400].map(TimeSpan.milliseconds))
    #expect(ends.last?.overlap == .milliseconds(300) && samples.count >= 2 * 81_600)
    #expect(Signal.maxDifference(samples, samples.dropFirst(2)) < 0.06)
  }

  @Test mutating func aChangeOfSampleRateKeepsTheTimelineExact() throws {
    let tracks = try [44_100, 22_050, 48_000].map {
      try tone("\($0).mp3", frames: 0..<$0 / 2, rate: $0)
    }
    let (samples, ends) = try play(tracks)
    #expect(ends.map { $0.instant - Self.start } == [500, 1000, 1500].map(TimeSpan.milliseconds))
    let whole = Signal.tone(frames: 0..<72_000, rate: 48_000)
    #expect(Signal.maxDifference(samples.dropFirst(100_000), whole[100_000..<140_000]) < 0.01)
  }

  @Test mutating func anEpochStartsOnTheSampleSought() throws {
    let track = try scratch.write(
      "noise.mp3", Signal.mp3(Signal.bursts(frames: 96_000, seed: 1), rate: 48_000))
    let whole = try play([track]).samples
    let sought = try play([track], from: MediaTime(value: 31_337, timescale: 48_000)).samples
    #expect(Signal.maxDifference(sought, whole[(2 * 31_337)...]) <= 1 / 32768)
  }

  @Test mutating func aTrackThatCannotBeOpenedTakesNoTime() throws {
    let good = try tone("good.mp3", frames: 0..<22_050)
    let ends = try play([good, scratch.path / "gone.mp3", good]).ends
    #expect(ends.map(\.failure) == [nil, "no such file or directory", nil])
    #expect(ends.map { $0.instant - Self.start } == [500, 500, 1000].map(TimeSpan.milliseconds))
  }

  @Test mutating func aSourceThatCannotSeekPlaysOnAndLosesNothingWhilePending() throws {
    let source = ScriptedSource()
    let order = RenderOrder(wanted: [.pcm: 100], window: 100..<200, batch: 25)
    let input = MixerInput(item: TrackID("live"), opener: source)
    #expect(try renderer.cue(input, at: MediaTime(.seconds(30))) == .reached)
    renderer.start(at: Self.start)
    source.reads = [.samples([Float](repeating: 0.25, count: 960))]
    #expect(renderer.render(order).isUnderrun)
    source.reads = [.samples([Float](repeating: 0.5, count: 960)), .ended]
    let rendered = renderer.render(order)
    let samples = [Int16](pcmPacket: rendered.packets[.pcm]?.first)
    #expect(samples == [8192, 16_384].flatMap { repeatElement($0, count: 960) })
    #expect(rendered.trackEnd?.instant == Self.start + .milliseconds(20))
  }

  @Test mutating func resumingDoesNotReopenTheTrack() throws {
    let tracks = try ["a", "b"].map { try tone("\($0).mp3", frames: 0..<22_050) }
    _ = try play(tracks)
    renderer.stop(keeping: TrackID(tracks[0].text))
    _ = try renderer.cue(source(tracks[0]), at: MediaTime(value: 1, timescale: 4))
    #expect(opens.withLock { $0 } == 2)
  }

  @Test mutating func onlyWhatIsWantedIsEncodedAndACodecCanStartLate() throws {
    _ = try renderer.cue(source(tone("a.mp3", frames: 0..<88_200)), at: .zero)
    renderer.start(at: Self.start)
    let unheard = renderer.render(RenderOrder(wanted: [:], window: 100..<150, batch: 50))
    #expect(unheard.packets.isEmpty && unheard.end == 150)
    let late = renderer.render(RenderOrder(wanted: [.opus: 120], window: 120..<150, batch: 50))
    #expect(late.packets.mapValues(\.count) == [.opus: 30] && late.end == 150)
  }
}
