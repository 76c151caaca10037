/// A token bucket: allows a burst of events, and then one in each `interval`.
package struct RateLimit: Sendable {
  private let interval: TimeSpan
  private let burst: Int
  /// When the full burst will be available again.
  private(set) var refilledAt = ServerInstant.origin

  package init(burst: Int, perSecond: Double) {
    self.burst = burst
    interval = TimeSpan(nanoseconds: Int64(1e9 / max(perSecond, 1e-6)))
  }

  /// Allows a burst of one second's worth.
  package init(perSecond: Int) {
    self.init(burst: perSecond, perSecond: Double(perSecond))
  }

  /// Counts `count` events if they are allowed now, and returns whether they were.
  package mutating func allows(_ count: Int = 1, now: ServerInstant) -> Bool {
    guard wait(for: count, now: now) == nil else { return false }
    spend(count, now: now)
    return true
  }

  /// How long until `count` events are allowed. Nil if they are allowed now.
  func wait(for count: Int = 1, now: ServerInstant) -> TimeSpan? {
    let wait = max(refilledAt, now) + interval * (count - burst) - now
    return wait > .zero ? wait : nil
  }

  mutating func spend(_ count: Int = 1, now: ServerInstant) {
    refilledAt = max(refilledAt, now) + interval * count
  }
}
