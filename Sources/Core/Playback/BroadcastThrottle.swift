/// Holds back a room's news during a storm of seeks or skips, where each new target would
/// otherwise cost a message to every member.
package struct BroadcastThrottle: Sendable {
  private static let interval = TimeSpan.milliseconds(50)

  /// When to ask again. Nil while nothing is held.
  package private(set) var deadline: ServerInstant?
  private var allowance = RateLimit(burst: 10, perSecond: 1 / interval.seconds)
  private var lastSplice: Splice?

  package init() {}

  /// Whether to send the state now. A splice's always goes, as it must come before its audio.
  package mutating func releases(isNew: Bool, of playback: Playback, now: ServerInstant) -> Bool {
    guard isNew || deadline != nil else { return false }
    let splice = playback.timeline.splice
    let isSpliced = exchange(&lastSplice, with: splice) != splice
    let goes = isSpliced || !playback.isSeeking || allowance.allows(now: now)
    deadline = goes ? nil : now + Self.interval
    return goes
  }
}
