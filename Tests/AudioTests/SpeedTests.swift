import Core
import Glibc
import Testing

@testable import Audio

@Suite struct SpeedTests {
  /// A voice-like buzz that falls silent for the last 0.4 s of every ten.
  static func buzz(frames: Range<Int>) -> [Float] {
    frames.flatMap { frame -> [Float] in
      let time = Double(frame) / 48_000
      let sample =
        frame % 480_000 >= 460_800 ? 0 : Float(0.4 * sin(2 * .pi * (170 * time + 20 * sin(time))))
      return [sample, sample]
    }
  }

  @Test(arguments: [0.5, 0.93, 1.07, 1.5, 2]) func theSoundStaysOnTheTimeline(speed: Double) throws
  {
    let resampler = try Resampler(inputRate: 48_000, speed: try #require(Rate.speed(speed)))
    var (made, lastLoud, returns) = (0, 0, [Double]())
    func follow(_ samples: [Float]) {
      for index in stride(from: 0, to: samples.count, by: 16) where abs(samples[index]) > 0.1 {
        let frame = made + index / 2
        if frame - lastLoud > 4800 { returns.append(Double(frame) / 48_000 * speed) }
        lastLoud = frame
      }
      made += samples.count / 2
    }
    for block in 0..<410 {
      follow(resampler.convert(Self.buzz(frames: 4800 * block..<4800 * (block + 1))))
    }
    follow(resampler.drain())
    #expect(
      returns.count == 4 && zip(returns, [10.0, 20, 30, 40]).allSatisfy { abs($0 - $1) < 0.04 },
      "\(returns)")
    #expect(made == resampler.framesOwed && abs(Double(made) * speed - 41 * 48_000) < 3)
  }
}
