import Core
import Posix
import Synchronization

/// Prints from a thread of its own, so that a stalled terminal cannot stop the music.
final class Console: Sendable {
  /// Later lines are dropped while this many wait.
  private static let mostWaiting = 1000

  private let worker: Worker
  private let waiting = Atomic(0)

  init() throws(Failure) {
    worker = try Worker()
  }

  /// Users' text in `line` must have been through `plainLine`.
  func print(_ line: String) {
    guard waiting.load(ordering: .relaxed) < Self.mostWaiting else { return }
    waiting.add(1, ordering: .relaxed)
    worker.run {
      Process.print(line)
      self.waiting.subtract(1, ordering: .relaxed)
    }
  }
}
