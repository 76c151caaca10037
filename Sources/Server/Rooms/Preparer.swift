import Core
import Posix

/// Has tracks readied one at a time. Only the newest request waits, so a storm of skips queues
/// nothing.
@MainActor
final class Preparer {
  typealias Handler = @MainActor (TrackID, Failure?) -> Void

  private let library: MusicLibrary
  private let handler: Handler
  private var isBusy = false
  private var waiting: TrackID?

  init(library: MusicLibrary, handler: @escaping Handler) {
    self.library = library
    self.handler = handler
  }

  func prepare(_ track: TrackID) {
    guard !exchange(&isBusy, with: true) else {
      waiting = track
      return
    }
    library.prepare(track) { [self] result in
      isBusy = false
      if let next = waiting.take() { prepare(next) }
      handler(track, result)
    }
  }
}
