/// Allows a burst of events, and then one in each `interval`.
package struct RateLimit: Sendable {
  private let interval: TimeSpan
  private let burst: Int
  /// When all past events will have been paid for.
  private(set) var paidUpAt = ServerInstant.origin

  package init(burst: Int, perSecond: Double) {
    self.burst = burst
    interval = TimeSpan(nanoseconds: Int64(1e9 / max(perSecond, 1e-6)))
  }

  /// With a burst of a second's worth.
  package init(perSecond: Int) {
    self.init(burst: perSecond, perSecond: Double(perSecond))
  }

  package mutating func allows(now: ServerInstant) -> Bool {
    guard wait(now: now) == nil else { return false }
    spend(now: now)
    return true
  }

  /// Nil if that many events are allowed now.
  func wait(for count: Int = 1, now: ServerInstant) -> TimeSpan? {
    let wait = max(paidUpAt, now) + interval * (count - burst) - now
    return wait > .zero ? wait : nil
  }

  mutating func spend(_ count: Int = 1, now: ServerInstant) {
    paidUpAt = max(paidUpAt, now) + interval * count
  }
}
