import Core
import Testing

@Suite struct TimeTests {
  @Test func equalTimesAreEqualAtAnyTimescale() {
    #expect(MediaTime(value: 44_100, timescale: 44_100) == MediaTime(value: 1, timescale: 1))
    #expect(MediaTime(value: 1, timescale: 48_000) < MediaTime(value: 1, timescale: 44_100))
  }

  @Test func sumsAcrossSampleRatesAreExact() {
    var total = MediaTime.zero
    for _ in 0..<44_100 { total = total + MediaTime(value: 1, timescale: 44_100) }
    for _ in 0..<48_000 { total = total + MediaTime(value: 1, timescale: 48_000) }
    #expect(total == MediaTime(value: 2, timescale: 1))
  }

  @Test func indefiniteSpreadsAndNeverClamps() {
    let second = MediaTime(value: 1, timescale: 1)
    #expect((second + .indefinite).isIndefinite)
    #expect((MediaTime.indefinite - .indefinite).seconds == nil)
    #expect(min(second, .indefinite) == second)
    #expect(MediaTime(value: 5, timescale: -1) == .indefinite)
  }

  @Test(arguments: [Double.nan, .infinity, -.infinity, 1e300, -1e19])
  func unusableSecondsStayOut(seconds: Double) {
    #expect(MediaTime(seconds: seconds) == nil)
    #expect(TimeSpan(seconds: seconds) == nil)
  }

  @Test func arithmeticSaturates() {
    let maxSpan = TimeSpan(nanoseconds: .max)
    #expect(maxSpan + maxSpan == maxSpan)
    #expect(maxSpan * .max == maxSpan)
    #expect(TimeSpan(nanoseconds: .min) - maxSpan == TimeSpan(nanoseconds: .min))
    let latest = MediaTime(value: .max, timescale: 1)
    #expect(latest + latest == latest)
    #expect(latest.ticks(perSecond: .max) == .max)
    #expect(MediaTime(value: .min, timescale: .max) - latest < .zero)
  }

  @Test func gridRoundsBothWays() {
    let instant = ServerInstant.origin + .milliseconds(41)
    #expect(StreamGrid.boundary(atOrBefore: instant) == .origin + .milliseconds(40))
    #expect(StreamGrid.boundary(atOrAfter: instant) == .origin + .milliseconds(60))
    #expect(
      StreamGrid.boundary(atOrAfter: .origin + .milliseconds(40)) == .origin + .milliseconds(40))
  }
}
