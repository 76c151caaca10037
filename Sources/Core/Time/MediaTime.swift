/// A place in a track, or a track's length: `value / timescale` seconds, or indefinite.
///
/// Indefinite sorts after every other time, so `min(position, duration)` clamps only when the
/// duration is known.
package struct MediaTime: Comparable, Sendable {
  /// A timescale divisible by every common sample rate, so that any sample's time is exact.
  package static let fineTimescale: Int32 = 705_600_000

  package static let zero = MediaTime(value: 0, timescale: 1)
  package static let indefinite = MediaTime(value: 0, timescale: 0)

  package let value: Int64
  package let timescale: Int32

  /// The time is indefinite unless `timescale` is positive.
  package init(value: Int64, timescale: Int32) {
    self.value = timescale > 0 ? value : 0
    self.timescale = max(timescale, 0)
  }

  /// Fails for NaN, infinity and values too large to hold.
  package init?(seconds: Double) {
    let ticks = (seconds * Double(Self.fineTimescale)).rounded()
    guard let value = Int64(exactly: ticks) else { return nil }
    self.init(value: value, timescale: Self.fineTimescale)
  }

  /// The media time that passes in `span` at `rate`.
  package init(_ span: TimeSpan, at rate: Rate = .normal) {
    let value = span.nanoseconds.scaled(
      by: Int64(Self.fineTimescale) * Int64(rate.thousandths),
      over: TimeSpan.nanosecondsPerSecond * 1000)
    self.init(value: value, timescale: Self.fineTimescale)
  }

  package var isIndefinite: Bool { timescale == 0 }

  package var seconds: Double? { isIndefinite ? nil : Double(value) / Double(timescale) }

  /// How long this much media takes to play at normal speed.
  package var span: TimeSpan? {
    ticks(perSecond: TimeSpan.nanosecondsPerSecond).map(TimeSpan.init(nanoseconds:))
  }

  /// The nearest whole count at another timescale, such as a sample rate.
  package func ticks(perSecond: Int64) -> Int64? {
    isIndefinite ? nil : value.scaled(by: perSecond, over: Int64(timescale))
  }

  package static func == (left: MediaTime, right: MediaTime) -> Bool {
    !(left < right) && !(right < left)
  }

  package static func < (left: MediaTime, right: MediaTime) -> Bool {
    if left.isIndefinite || right.isIndefinite { return !left.isIndefinite }
    return Int128(left.value) * Int128(right.timescale)
      < Int128(right.value) * Int128(left.timescale)
  }

  package static func + (left: MediaTime, right: MediaTime) -> MediaTime {
    combine(left, right) { $0.saturatingSum($1) }
  }

  package static func - (left: MediaTime, right: MediaTime) -> MediaTime {
    combine(left, right) { $0.saturatingDifference($1) }
  }

  private static func combine(
    _ left: MediaTime, _ right: MediaTime, with operation: (Int64, Int64) -> Int64
  ) -> MediaTime {
    let timescale = left.timescale == right.timescale ? left.timescale : fineTimescale
    guard let first = left.ticks(perSecond: Int64(timescale)),
      let second = right.ticks(perSecond: Int64(timescale))
    else { return .indefinite }
    return MediaTime(value: operation(first, second), timescale: timescale)
  }
}
