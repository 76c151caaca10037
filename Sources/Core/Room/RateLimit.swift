/// Allows `perSecond` events a second, and as many in one burst.
package struct RateLimit: Sendable {
  private let cost: TimeSpan
  /// When all past events will have been paid for.
  private var paidUpAt = ServerInstant.origin

  package init(perSecond: Int) {
    cost = TimeSpan(nanoseconds: TimeSpan.nanosecondsPerSecond / Int64(max(perSecond, 1)))
  }

  package mutating func allows(now: ServerInstant) -> Bool {
    let paidUp = max(paidUpAt, now) + cost
    guard paidUp - now <= .seconds(1) else { return false }
    paidUpAt = paidUp
    return true
  }
}
