import Core

/// When to try a file again, and when to give up. Times are on the monotonic clock.
struct RetrySchedule {
  /// The backoff stops at 16 times its first step, which is 8 s.
  private static let doublingLimit = 4
  /// The longest `Retry-After` to sit out while someone waits for the first byte.
  private static let briefWait = TimeSpan.seconds(2)

  private let timeouts: Timeouts
  private var lastProgress: TimeSpan
  private var failures = 0

  init(timeouts: Timeouts, now: TimeSpan) {
    (self.timeouts, lastProgress) = (timeouts, now)
  }

  mutating func madeProgress(now: TimeSpan) { (lastProgress, failures) = (now, 0) }

  /// Nil to give up.
  mutating func delay(after error: FetchError, hasBytes: Bool, now: TimeSpan) -> TimeSpan? {
    guard error.mayPass else { return nil }
    failures += 1
    let asked = TimeSpan.seconds(error.retryAfter ?? 0)
    guard hasBytes else { return failures == 1 && asked <= Self.briefWait ? asked : nil }
    guard failures > 1 else { return min(asked, timeouts.outage) }
    let left = timeouts.outage - (now - lastProgress)
    guard left > .zero else { return nil }
    let backoff = timeouts.backoff * (1 << min(failures - 2, Self.doublingLimit))
    return max(min(asked, timeouts.outage), min(backoff, left))
  }
}
