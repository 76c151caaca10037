import Audio
import Core
import Media
import Posix
import TestSupport
import Testing

/// Formats whose seeks need an index, and files that are not plain audio.
@Suite struct OtherFormatTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  func ffmpeg(_ options: String, seconds: Int = 2) throws -> Path {
    try scratch.encode(
      Signal.bursts(frames: seconds * 44_100, seed: 1), rate: 44_100,
      as: "ffmpeg -v error -i IN \(options) OUT")
  }

  func expectExactSeeks(in path: Path, within tolerance: Float, usingIndex: Bool = true) throws {
    let straight = try decode(path).readAll()
    let decoder = try Decoders.open(
      File(path), index: usingIndex ? analyse(path).index : SeekIndex())
    let count = straight.count / 2
    var random = SeededRandom(seed: 2)
    for frame in (0..<12).map({ _ in Int.random(in: 0..<count, using: &random) }) + [
      count, 0, 1 << 40, count - 9,
    ] {
      try decoder.seek(toFrame: frame)
      let sought = try decoder.readAll(upTo: 2500)
      let expected = straight.dropFirst(2 * frame).prefix(5000)
      #expect(sought.count == expected.count, "at frame \(frame)")
      #expect(Signal.maxDifference(sought, expected) <= tolerance, "at frame \(frame)")
    }
  }

  @Test(
    arguments: [
      ("-c:a flac -f matroska", 0), ("-c:a libvorbis -f webm", 0),
      ("-c:a libopus -f webm -live 1", 1e-3),
      ("-c:a wmav2 -b:a 192k -f asf", 0), ("-c:a pcm_s16be -f au", 0),
      // Its decoder adds random noise. A slip of one frame would differ by far more.
      ("-c:a ac3 -b:a 640k -f ac3", 0.1),
    ] as [(String, Float)])
  func seeksMatchAStraightDecode(options: String, tolerance: Float) throws {
    try expectExactSeeks(in: ffmpeg(options, seconds: 17), within: tolerance)
  }

  @Test(arguments: [
    "-f matroska", "-c:a wmav2 -f asf", "-c:a wavpack -f wv", "-c:a tta -f tta", "-f caf",
  ])
  func tagsAndLengthAreRead(options: String) throws {
    let tags =
      "-metadata title=Été -metadata artist=Ada -metadata album_artist=Bo -metadata track=3"
    let track = try describe(ffmpeg("\(tags) \(options)")).track
    #expect(
      track.title == "Été" && track.artists == ["Ada"] && track.albumArtist == "Bo"
        && track.number == 3)
    #expect(abs(try #require(track.duration.seconds) - 2) < 0.1)
  }

  @Test(arguments: [
    ("r=0.5", "-c:v mpeg4 -f mp4", false), ("r=1", "-c:v mjpeg -f matroska", false),
    ("r=25:d=0.04", "-c:v png -f matroska", false), ("r=25", "-c:v mpeg4 -f mov", true),
    ("r=12", "-c:v libvpx -f webm", true), ("r=25", "-c:v wmv2 -f asf", true),
    ("r=25", "-f ogv", true),
  ])
  func slidesAreNoFilm(rate: String, options: String, isFilm: Bool) throws {
    let path = try ffmpeg("-f lavfi -i testsrc=s=32x32:d=2:\(rate) \(options)")
    #expect(try describe(path).isFilm == isFilm)
  }

  @Test(arguments: ["", "--ogg"]) func flacOfThirtyTwoBitsPlays(option: String) throws {
    let source = Signal.bursts(frames: 100_000, seed: 1)
    let raw = try scratch.write(
      "raw", source.map { Int32($0 * 2e9) }.withUnsafeBytes { [UInt8]($0) })
    let format =
      "--force-raw-format --endian=little --sign=signed --channels=2 --bps=32 --sample-rate=96000"
    let path = try scratch.encode(
      [0, 0], rate: 8000, as: "flac -s \(option) \(format) -o OUT \(raw.text)")
    let decoded = try decode(path).readAll()
    #expect(decoded.count == source.count)
    #expect(Signal.maxDifference(decoded, source.map { $0 * 2e9 / 2_147_483_648 }) < 1e-6)
    try expectExactSeeks(in: path, within: 0)
  }

  @Test(
    arguments: [[44_100, 48_000, 44_100], [22_050, 44_100], [48_000, 32_000, 24_000]],
    [true, false])
  func anMP3WhoseRateChangesPlaysCleanly(rates: [Int], hasHeaders: Bool) throws {
    let parts = try rates.map { rate in
      try Signal.mp3(Signal.tone(frames: 0..<2 * rate, rate: rate, hertz: 4000), rate: rate) {
        $0.writesHeader = hasHeaders
        $0.kilobitsPerSecond = 160
      }
    }
    let path = try scratch.write(
      "joined.mp3", Array(parts.joined(separator: ID3.tag(["TIT2": "Advert"]))))
    let decoder = try decode(path)
    let rate = decoder.sampleRate
    let samples = try decoder.readAll()
    #expect(
      rate >= 44_100
        && abs(samples.count / 2 - 2 * rates.count * rate) < (hasHeaders ? 50 : rate / 4))
    // In a pure tone, each sample follows from its neighbours.
    let tone = Signal.tone(frames: 0..<3, rate: rate, hertz: 4000)
    let factor = tone[4] / tone[2]
    for part in rates.indices {
      let middle = stride(from: (4 * part + 1) * rate / 2 * 2, to: (4 * part + 2) * rate, by: 2)
      #expect(
        middle.allSatisfy { abs(samples[$0 - 2] + samples[$0 + 2] - factor * samples[$0]) < 0.005 })
    }
    try expectExactSeeks(in: path, within: 1e-5)
    try expectExactSeeks(in: path, within: 1e-5, usingIndex: false)
  }

  @Test func aRangeIsAnalysedByItself() throws {
    let source = Signal.tone(frames: 0..<44_100, rate: 44_100) + repeatElement(0, count: 88_200)
    let file = try File(scratch.encode(source, rate: 44_100, as: .flac))
    let range = TimeRange(
      start: MediaTime(value: 75, timescale: 75), end: MediaTime(value: 105, timescale: 75))
    let analysis = try Analysis.of(file, range: range).analysis
    #expect(analysis.peak == 0 && analysis.duration.seconds == 0.4)
  }
}
