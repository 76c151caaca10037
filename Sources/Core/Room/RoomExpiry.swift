/// When an open room is deleted. The system's date can be years out, so the time is counted on the
/// server's own clock, and the date only carries it from one run to the next.
package struct RoomExpiry: Sendable {
  /// A date that is further than this from the room's lifetime is taken to be wrong.
  private static let maxDistance = TimeSpan.seconds(30 * 86_400)
  private static let maxDriftSeconds: UInt = 60

  /// In seconds since 1970.
  package private(set) var date: Int
  private var deadline: ServerInstant
  private let lifetime: TimeSpan
  private var hasSeenCredibleDate = false

  /// Until the system has a credible date, the room gets its whole lifetime.
  package init(date: Int, lifetime: TimeSpan, now: ServerInstant) {
    self.date = date
    self.lifetime = lifetime
    deadline = now + lifetime
  }

  package func hasPassed(now: ServerInstant) -> Bool { now >= deadline }

  /// Takes the deadline from the first credible date. After that, it keeps `date` in step with the
  /// system's when that is set.
  package mutating func follow(date today: Int, now: ServerInstant) {
    if hasSeenCredibleDate {
      let expected = today &+ Int((deadline - now).seconds)
      if (expected &- date).magnitude > Self.maxDriftSeconds { date = expected }
      return
    }
    let left = TimeSpan.seconds(date &- today)
    guard left < lifetime + Self.maxDistance, left + Self.maxDistance > .zero else { return }
    deadline = now + left
    hasSeenCredibleDate = true
  }
}
