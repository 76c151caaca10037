import Core
import Testing

@Suite struct ClockFitTests {
  /// Probes four times a second, over 40 ms each way with up to 3 ms of jitter.
  private func probe(_ fit: inout ClockFit, during seconds: Range<Int>, remote: (Double) -> Double)
  {
    var random = SeededRandom(seed: 1)
    func delay() -> Double { 0.04 + .random(in: 0...0.003, using: &random) }
    for step in 4 * seconds.lowerBound..<4 * seconds.upperBound {
      let sent = Double(step) / 4
      let there = sent + delay()
      fit.add(
        sent: instant(sent), received: instant(remote(there)),
        replied: instant(remote(there + 0.01)),
        arrived: instant(there + 0.01 + delay()))
    }
  }

  private func instant(_ seconds: Double) -> ServerInstant {
    .origin + (TimeSpan(seconds: seconds) ?? .zero)
  }

  @Test func itFindsOffsetAndDriftAndHoldsThemThroughAnOutage() {
    func remote(_ local: Double) -> Double { 5000 + local * (1 - 100e-6) }
    var fit = ClockFit()
    probe(&fit, during: 0..<90, remote: remote)
    for local in [90.0, 95] {
      #expect(abs(fit.remoteTime(at: instant(local)).seconds - remote(local)) < 0.0002)
    }
    #expect(abs(fit.roundTrip.seconds - 0.083) < 0.001 && abs(fit.maxError.seconds - 0.04) < 0.0002)
  }

  @Test func itStartsOverWhenAClockHasStepped() {
    var fit = ClockFit()
    probe(&fit, during: 0..<20) { $0 }
    probe(&fit, during: 20..<30) { $0 + 3 }
    #expect(abs(fit.remoteTime(at: instant(30)).seconds - 33) < 0.001)
  }
}
