import Audio
import Core
import Media
import Posix
import TestSupport
import Testing

@Suite struct MP3DecoderTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  @Test(
    arguments: [
      (44_100, true, nil), (44_100, false, nil), (48_000, true, 32), (24_000, false, 8),
      (8000, true, nil),
    ] as [(Int, Bool, Int32?)], [true, false])
  func aHundredRandomSeeksMatchAStraightDecode(
    format: (rate: Int, hasHeader: Bool, kilobits: Int32?), usesIndex: Bool
  ) throws {
    let source = Signal.bursts(frames: 12 * format.rate, seed: 1)
    let bytes = try Signal.mp3(source, rate: format.rate) {
      $0.writesHeader = format.hasHeader
      $0.kilobitsPerSecond = format.kilobits
    }
    let path = try scratch.write("track.mp3", bytes)
    let straight = try decode(path).readAll()
    let index = usesIndex ? try analyse(path).index : SeekIndex()
    let decoder = try Decoders.open(File(path), index: index)
    // Below 32 kHz, mpg123 adds in another order after a seek, which moves a float's last bits.
    let rounding: Float = format.rate >= 32_000 ? 0 : 2 * .ulpOfOne
    var random = SeededRandom(seed: 2)
    for _ in 0..<100 {
      let frame = Int.random(in: 0..<straight.count / 2, using: &random)
      try decoder.seek(toFrame: frame)
      let sought = try decoder.read(frames: 2500)
      let expected = straight[(2 * frame)...].prefix(5000)
      #expect(sought.count == expected.count)
      #expect(Signal.maxDifference(sought, expected) <= rounding, "at frame \(frame)")
    }
  }

  @Test(arguments: [12_345, 44_100, 50_001]) func delayAndPaddingAreTrimmed(frames: Int) throws {
    let source = Signal.tone(frames: 0..<frames, rate: 44_100)
    let path = try scratch.write("track.mp3", Signal.mp3(source))
    let decoded = try decode(path).readAll()
    #expect(decoded.count == source.count)
    #expect(Signal.maxDifference(decoded.dropLast(400), source) < 0.02)
    #expect(
      try analyse(path).duration == MediaTime(value: Int64(frames), timescale: 44_100))
  }

  @Test func theIndexHasTheTrueLengthOfATruncatedFile() throws {
    let bytes = try Signal.mp3(Signal.tone(frames: 0..<4 * 44_100, rate: 44_100)) {
      $0.kilobitsPerSecond = 128
    }
    let path = try scratch.write("half.mp3", Array(bytes.prefix(bytes.count / 2)))
    let played = Double(try decode(path).readAll().count / 2) / 44_100
    #expect(try describe(path).track.duration.seconds == 4)
    #expect(abs(played - 2) < 0.06)
    #expect(abs(try #require(analyse(path).duration.seconds) - played) < 0.06)
  }

  @Test func junkInFrontAndInTheMiddleIsPassedOver() throws {
    let bytes = try Signal.mp3(Signal.tone(frames: 0..<88_200, rate: 44_100)) {
      $0.writesHeader = false
    }
    let junk = [UInt8](repeating: 0x20, count: 70_000)
    let path = try scratch.write("junk.mp3", junk + bytes + junk + bytes)
    #expect(abs(try #require(analyse(path).duration.seconds) - 4.1) < 0.1)
  }

  @Test func aLongFileIsIndexedSparselyAndStillSoughtExactly() throws {
    let part = try Signal.mp3(Signal.bursts(frames: 5 * 44_100, seed: 4)) {
      $0.writesHeader = false
    }
    let path = try scratch.write("long.mp3", Array(repeatElement(part, count: 30).joined()))
    let index = try analyse(path).index
    #expect(index.step == 1024 && index.offsets.count == 6)
    let decoders = try [decode(path), Decoders.open(File(path), index: index)]
    for frame in [6_000_000, 1_179_648, 3_333_333] {
      for decoder in decoders { try decoder.seek(toFrame: frame) }
      #expect(try decoders[0].read(frames: 3000) == decoders[1].read(frames: 3000))
    }
  }

  @Test func aSeekPastTheEndReadsNothing() throws {
    let decoder = try decode(
      scratch.write("track.mp3", Signal.mp3(Signal.tone(frames: 0..<20_000, rate: 44_100))))
    try decoder.seek(toFrame: 1 << 40)
    #expect(try decoder.read(frames: 100).isEmpty)
    try decoder.seek(toFrame: 0)
    #expect(try decoder.readAll().count == 40_000)
  }

  @Test func whatIsNotAudioIsRefusedByName() throws {
    var random = SeededRandom(seed: 3)
    let cases: [([UInt8], String)] = [
      ([], "the file is empty"),
      (Array("<html>Not found</html>".utf8), "it is not audio in a known format"),
      (
        (0..<500_000).map { _ in UInt8.random(in: 0...255, using: &random) },
        "it is not audio in a known format"
      ),
      (Array("\0\0\0 ftypM4A ".utf8), "its headers are damaged or missing"),
      (Array("ID3\u{4}\0\0\0\0\0\0Rar!".utf8), "it is a RAR archive, which Tutti does not play"),
    ]
    for (bytes, reason) in cases {
      #expect(throws: Failure(reason)) { try decode(scratch.write("bad.mp3", bytes)) }
    }
  }
}
