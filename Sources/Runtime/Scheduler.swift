package import Core
package import Posix

/// The clock, timers and threads. The server uses `LoopScheduler`, and tests use `ManualScheduler`.
@MainActor
package protocol Scheduler: AnyObject, Sendable {
  /// The server's clock.
  nonisolated var now: ServerInstant { get }
  /// The wall clock, for records only. Playback never reads it.
  nonisolated var secondsSince1970: Int { get }

  func makeTimer(_ action: @escaping @MainActor () -> Void) -> any Timer
  /// A background worker yields the processor to playback.
  func makeWorker(isBackground: Bool) throws(Failure) -> Worker
  /// A worker that has a thread only while it has jobs, so that there can be one for each room.
  func makePooledWorker() -> Worker
  /// Runs `job` on a later turn of the main loop. Any thread may call this.
  nonisolated func post(_ job: @escaping @MainActor @Sendable () -> Void)
}

extension Scheduler {
  package func makeWorker() throws(Failure) -> Worker { try makeWorker(isBackground: false) }
}

/// Calls its action on the main loop, never early, until it is cancelled or released.
@MainActor
package protocol Timer: AnyObject {
  /// Replaces any earlier schedule.
  func fire(after delay: TimeSpan, repeating: Bool)
  func cancel()
  /// Stops the timer for good. Only a closed timer may be released on another thread, which happens
  /// when a worker's job holds the last reference to its owner.
  func close()
}

extension Timer {
  package func fire(after delay: TimeSpan) { fire(after: delay, repeating: false) }
}
