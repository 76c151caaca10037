import Core
import Media
import Posix
import TestSupport
import Testing

@Suite struct FormatTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(arguments: Encoding.allCases) func seeksMatchAStraightDecode(encoding: Encoding) throws {
    let path = try scratch.encode(
      Signal.bursts(frames: 6 * 48_000, seed: 1), rate: 48_000, as: encoding)
    let straight = try decode(path).readAll()
    let decoder = try decode(path)
    let count = straight.count / 2
    var random = SeededRandom(seed: 2)
    let frames = (0..<40).map { _ in Int.random(in: 0..<count, using: &random) }
    for frame in frames + [count - 1, 0, count - 5000, 1, count, 1 << 40, 77] {
      try decoder.seek(toFrame: frame)
      let sought = try decoder.readAll(upTo: 2500)
      let expected = straight.dropFirst(2 * frame).prefix(5000)
      #expect(sought.count == expected.count, "at frame \(frame)")
      // Opus only converges on a straight decode.
      #expect(
        Signal.maxDifference(sought, expected) <= (encoding == .opus ? 1e-4 : 0),
        "at frame \(frame)")
    }
  }

  @Test(arguments: Encoding.allCases.filter { $0 != .adts })
  func delayAndPaddingAreTrimmed(encoding: Encoding) throws {
    let source = Signal.tone(frames: 0..<50_400, rate: 48_000)
    let path = try scratch.encode(source, rate: 48_000, as: encoding)
    let decoded = try decode(path).readAll()
    #expect(decoded.count == source.count)
    #expect(Signal.maxDifference(decoded[4000..<96_000], source[4000...]) < 0.015)
    #expect(
      try describe(path).track.duration.seconds == 1.05 && analyse(path).duration.seconds == 1.05)
  }

  @Test(arguments: [Encoding.flac, .vorbis, .opus, .wav], [1, 6])
  func monoAndTheCentreChannelReachBothSides(encoding: Encoding, channels: Int) throws {
    let mono = Signal.tone(frames: 0..<24_000, rate: 48_000).enumerated().filter {
      $0.offset % 2 == 0
    }
    let source = mono.flatMap { (sample) -> [Float] in
      channels == 1 ? [sample.element] : [0, 0, sample.element, 0, 0, 0]
    }
    let decoded = try decode(scratch.encode(source, rate: 48_000, channels: channels, as: encoding))
      .readAll()
    let pairs = stride(from: 4000, to: 40_000, by: 2).map { (decoded[$0], decoded[$0 + 1]) }
    #expect(decoded.count == 48_000 && pairs.allSatisfy { abs($0 - $1) < 0.01 })
    #expect((channels == 1 ? 0.48...0.52 : 0.1...0.3).contains(pairs.map(\.0).max() ?? 0))
  }

  @Test(arguments: [1, 8]) func aPicturesStreamInOggChangesNothing(seconds: Int) throws {
    let source = Signal.bursts(frames: seconds * 48_000, seed: 6)
    let path = try scratch.encode(
      source, rate: 48_000, as: "ffmpeg -v error -f lavfi -i color=d=0.04 -i IN -f ogg OUT")
    let straight = try decode(path).readAll()
    let decoder = try decode(path)
    #expect(abs(straight.count - source.count) < 4096)
    for frame in [40_000, 100, seconds * 30_000] {
      try decoder.seek(toFrame: frame)
      #expect(try decoder.readAll(upTo: 999) == Array(straight[(2 * frame)...].prefix(1998)))
    }
  }

  @Test func anyNumberOfChannelsIsMixedWithoutClipping() throws {
    let source = [Float](repeating: 0.99, count: 11 * 8000)
    let decoded = try decode(scratch.encode(source, rate: 8000, channels: 11, as: .wav)).readAll()
    #expect(decoded.count == 16_000 && decoded.allSatisfy { (0.5...1).contains($0) })
  }

  @Test(arguments: [Encoding.flac, .vorbis, .opus, .wav, .aiff, .adts])
  func aDownloadCutShortPlaysWhatItHas(encoding: Encoding) throws {
    let path = try scratch.encode(
      Signal.bursts(frames: 8 * 48_000, seed: 5), rate: 48_000, as: encoding)
    let bytes = try File(path).contents(limit: .max)
    let seconds = try analyse(scratch.write("half", Array(bytes.prefix(bytes.count / 2)))).duration
      .seconds
    #expect((2.5...4.5).contains(seconds ?? 0))
  }

  @Test(arguments: [Encoding.flac, .vorbis, .wav]) func anID3TagInFrontChangesNothing(
    encoding: Encoding
  ) throws {
    let path = try scratch.encode(
      Signal.bursts(frames: 20_000, seed: 3), rate: 44_100, as: encoding)
    let tag = Array("ID3".utf8) + [3, 0, 0, 0, 0, 1, 0] + [UInt8](repeating: 0, count: 128)
    let tagged = try scratch.write("tagged", tag + File(path).contents(limit: .max))
    #expect(try decode(tagged).readAll() == decode(path).readAll())
  }

  @Test func analysisMeasuresLoudnessPeakAndWaveform() throws {
    // A stereo 997 Hz tone reads as its level: half of full scale is -6 LUFS.
    let source =
      Signal.tone(frames: 0..<5 * 44_100, rate: 44_100, hertz: 997) + repeatElement(0, count: 8820)
    let (analysis, waveform) = try Analysis.of(
      File(scratch.encode(source, rate: 44_100, as: .flac)))
    #expect(abs(try #require(analysis.loudness) + 6.02) < 0.15 && abs(analysis.peak - 0.5) < 0.001)
    #expect(waveform == [UInt8](repeating: 128, count: 250) + [0, 0, 0, 0, 0])
    let silence = try scratch.encode([Float](repeating: 0, count: 88_200), rate: 44_100, as: .flac)
    #expect(try analyse(silence).loudness == nil)
  }
}
