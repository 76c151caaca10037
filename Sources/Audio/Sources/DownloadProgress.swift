package import Posix

/// How far a download has come. The main loop writes it, and playback threads read it.
package final class DownloadProgress: Sendable {
  package enum State: Equatable, Sendable {
    case growing(bytes: Int)
    case complete
    case failed(Failure)
  }

  /// A decoder throws this for a part that has not arrived yet. `FileSource` turns it into `pending`.
  static let notDownloaded = Failure("it has not been downloaded that far")

  private let current = Lock(State.growing(bytes: 0))

  package init() {}

  package var state: State {
    get { current.withLock { $0 } }
    set { current.withLock { $0 = newValue } }
  }
}
