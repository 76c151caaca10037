package import Posix

/// How far a download has come, as its thread tells the playback threads.
package final class Growth: Sendable {
  package enum State: Equatable, Sendable {
    case growing(bytes: Int)
    case complete
    case failed(Failure)
  }

  /// Thrown for what has not arrived yet. It is no fault of the file's.
  package static let tooSoon = Failure("it has not been downloaded that far")

  private let current = Lock(State.growing(bytes: 0))

  package init() {}

  package var state: State {
    get { current.withLock { $0 } }
    set { current.withLock { $0 = newValue } }
  }
}
