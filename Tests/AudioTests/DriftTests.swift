import Core
import Glibc
import Posix
import Testing

@testable import Audio

/// Sources with clocks of their own, on simulated time.
@Suite struct DriftTests {
  /// The real resampler is slow, so CI gives it one minute. docs/performance.md says how to run more.
  private static let minutes = getenv("SIMULATED_MINUTES").flatMap { Int(String(cString: $0)) } ?? 1
  private static let blockSeconds = 0.02

  private static func instant(_ seconds: Double) -> ServerInstant {
    .origin + (TimeSpan(seconds: seconds) ?? .zero)
  }

  /// When each block is read. With no `ppm`, the writer is as fast as its reader.
  private struct Arrivals {
    let ppm: Double?
    var now = 1.0
    var blocks = 0

    mutating func next(after wait: Double) -> Double {
      blocks += 1
      let jitter = 0.008 * abs(sin(Double(blocks) * 12.9898))
      let written = ppm.map { 1 + Double(blocks) * blockSeconds / (1 + $0 / 1e6) + jitter }
      now = max(now + wait + 0.0001, written ?? 0)
      return now
    }

    /// By the source's clock, which the jitter hides.
    var trueTime: Double { ppm.map { 1 + Double(blocks) * blockSeconds / (1 + $0 / 1e6) } ?? now }
  }

  @Test(arguments: [500, -500, nil] as [Double?]) func theDelayHoldsForTwoHours(ppm: Double?) {
    var control = DriftControl(.pipe)
    var arrivals = Arrivals(ppm: ppm)
    var made = 0.0
    var wait = 0.0
    var leads = (low: Double.infinity, high: -Double.infinity)
    while arrivals.now < 7200 {
      let now = arrivals.next(after: wait)
      let seconds = Self.blockSeconds / (1 + control.correction)
      made += seconds
      wait = control.wrote(seconds: seconds, now: Self.instant(now))
      guard now > 2 else { continue }
      leads = (min(leads.low, made - arrivals.trueTime), max(leads.high, made - arrivals.trueTime))
    }
    #expect(leads.high - leads.low < 0.02)
    #expect(abs(control.correction - (ppm ?? 0) / 1e6) < 50e-6)
  }

  @Test(arguments: [500, -500, nil] as [Double?]) func noSampleIsDropped(ppm: Double?) throws {
    // The two channels trace a circle, so a lost or repeated sample is a step of the wrong size.
    let block = (0..<882).flatMap { frame -> [Float] in
      let angle = 2 * Double.pi * Double(frame) / 441
      return [Float(sin(angle)) / 2, Float(cos(angle)) / 2]
    }
    let step = Float(0.25 * sin(2 * .pi / 480))
    let writer = LiveWriter(to: LiveBuffer(), delivery: .pipe)
    var arrivals = Arrivals(ppm: ppm)
    var wait = 0.0
    var checked = 4800
    var wrongSteps = 0
    var leads: [Double] = []
    while arrivals.now < 60 * Double(Self.minutes) {
      wait = try writer.write(block, rate: 44_100, now: Self.instant(arrivals.next(after: wait)))
        .seconds
      guard arrivals.blocks.isMultiple(of: 50),
        case .samples(let samples) = try writer.buffer.read(at: checked, count: 96_000)
      else { continue }
      samples.withUnsafeBufferPointer { buffer in
        guard let sample = buffer.baseAddress else { return }
        var index = 2
        while index < buffer.count {
          let turn = sample[index] * sample[index - 1] - sample[index + 1] * sample[index - 2]
          if turn < 0.8 * step || turn > 1.2 * step { wrongSteps += 1 }
          index += 2
        }
      }
      checked += samples.count / 2 - 1
      leads.append(Double(checked) / 48_000 - arrivals.trueTime)
    }
    let spread = try #require(leads.max()) - #require(leads.min())
    print("\(ppm.map { "\($0) ppm" } ?? "Unpaced"): the delay moved by \(Int(1000 * spread)) ms.")
    #expect(wrongSteps == 0 && checked > 48_000 * (60 * Self.minutes - 3))
    #expect(spread < 0.02)
  }

  @Test func soundThatHasLeftMemoryComesFromTheDiskUntilThatIsOverwritten() throws {
    let buffer = LiveBuffer()
    buffer.keepPast(in: try RingFile(in: Path("/tmp"), capacity: 60 * LiveBuffer.bytesPerSecond))
    for second in 0..<100 {
      buffer.append([Float](repeating: Float(second) / 128, count: 96_000)[...], burst: .zero)
    }
    #expect(buffer.window(delay: .zero).oldest.seconds == 42)
    for second in [42, 59, 60, 99] {
      let expected = [Float](repeating: Float(second) / 128, count: 4)
      #expect(try buffer.read(at: second * 48_000, count: 2) == .samples(expected))
    }
    #expect(try buffer.read(at: 100 * 48_000, count: 2) == .pending)
  }
}
