import Core

/// When to try a file again, and when to give up. Times are on the monotonic clock.
struct RetrySchedule {
  /// The backoff stops at 16 times its first step, which is 8 s.
  private static let maxDoublings = 4
  /// How long a host may put off the first byte with `Retry-After`, while a listener waits.
  private static let maxFirstWait = TimeSpan.seconds(20)

  private let timeouts: Timeouts
  private var lastProgress: TimeSpan
  private var failures = 0

  init(timeouts: Timeouts, now: TimeSpan) {
    self.timeouts = timeouts
    lastProgress = now
  }

  mutating func madeProgress(now: TimeSpan) {
    lastProgress = now
    failures = 0
  }

  /// The wait before the next try, or nil to give up.
  mutating func delay(after error: FetchError, hasBytes: Bool, now: TimeSpan) -> TimeSpan? {
    guard error.isTransient else { return nil }
    failures += 1
    let asked = TimeSpan.seconds(error.retryAfter ?? 0)
    guard hasBytes else {
      guard asked > .zero else { return failures == 1 ? .zero : nil }
      return now - lastProgress + asked <= Self.maxFirstWait ? asked : nil
    }
    guard failures > 1 else { return min(asked, timeouts.outage) }
    let left = timeouts.outage - (now - lastProgress)
    guard left > .zero else { return nil }
    let backoff = timeouts.backoff * (1 << min(failures - 2, Self.maxDoublings))
    return max(min(asked, timeouts.outage), min(backoff, left))
  }
}
