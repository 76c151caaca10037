/// A length of server time.
package struct TimeSpan: Hashable, Comparable, Sendable {
  static let nanosecondsPerSecond: Int64 = 1_000_000_000
  package static let zero = TimeSpan(nanoseconds: 0)

  package let nanoseconds: Int64

  package init(nanoseconds: Int64) {
    self.nanoseconds = nanoseconds
  }

  /// Fails for NaN, infinity and values too large to hold.
  package init?(seconds: Double) {
    guard let nanoseconds = Int64(exactly: (seconds * 1e9).rounded()) else { return nil }
    self.nanoseconds = nanoseconds
  }

  package static func microseconds(_ count: Int) -> TimeSpan {
    TimeSpan(nanoseconds: 1000) * count
  }

  package static func milliseconds(_ count: Int) -> TimeSpan { microseconds(1000) * count }

  package static func seconds(_ count: Int) -> TimeSpan { milliseconds(1000) * count }

  package var seconds: Double { Double(nanoseconds) / 1e9 }

  package static func < (left: TimeSpan, right: TimeSpan) -> Bool {
    left.nanoseconds < right.nanoseconds
  }

  package static func + (left: TimeSpan, right: TimeSpan) -> TimeSpan {
    TimeSpan(nanoseconds: left.nanoseconds.saturatingSum(right.nanoseconds))
  }

  package static func - (left: TimeSpan, right: TimeSpan) -> TimeSpan {
    TimeSpan(nanoseconds: left.nanoseconds.saturatingDifference(right.nanoseconds))
  }

  package static func * (span: TimeSpan, factor: Int) -> TimeSpan {
    TimeSpan(nanoseconds: Int64(clamping: Int128(span.nanoseconds) * Int128(factor)))
  }
}
