import Core

/// Whether to connect again, and when.
struct ReconnectPolicy {
  private static let finalCodes: Set = [
    "unauthorized", "forbidden", "unknown_room", "removed", "banned", "room_locked",
    "unsupported_protocol",
  ]
  private static let firstWait = TimeSpan.milliseconds(250)
  private static let maxWait = TimeSpan.seconds(10)
  /// The backoff resets only after this long, as a failing server may welcome us and drop us at
  /// once.
  private static let steadyConnection = TimeSpan.seconds(10)

  private var nextWait = firstWait

  /// Nil if trying again cannot help. `uptime` is how long ago the connection was welcomed.
  mutating func wait(after problem: RemoteError, uptime: TimeSpan) -> TimeSpan? {
    guard !Self.finalCodes.contains(problem.code) else { return nil }
    let wait = uptime >= Self.steadyConnection ? Self.firstWait : nextWait
    nextWait = min(wait * 2, Self.maxWait)
    return max(wait, problem.retryAfter ?? .zero)
  }
}
