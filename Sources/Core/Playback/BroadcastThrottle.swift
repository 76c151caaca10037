/// Limits how often a room broadcasts its state during a burst of seeks or skips. Each new target
/// would otherwise cost a message to every member.
package struct BroadcastThrottle: Sendable {
  private static let interval = TimeSpan.milliseconds(50)

  /// When to call `shouldSend` again. Nil while no state is held back.
  package private(set) var deadline: ServerInstant?
  private var allowance = RateLimit(burst: 10, perSecond: 1 / interval.seconds)
  private var lastSplice: Splice?

  package init() {}

  /// Whether to send the state now. A state with a new splice is always sent, as it must reach
  /// clients before that splice's audio.
  package mutating func shouldSend(isNew: Bool, of playback: Playback, now: ServerInstant) -> Bool {
    guard isNew || deadline != nil else { return false }
    let splice = playback.timeline.splice
    let isSpliced = splice != lastSplice
    lastSplice = splice
    let isReleased = isSpliced || !playback.isSeeking || allowance.allows(now: now)
    deadline = isReleased ? nil : now + Self.interval
    return isReleased
  }
}
