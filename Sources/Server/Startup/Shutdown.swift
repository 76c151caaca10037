import Core
import Posix
import Transport

/// Says goodbye to clients, saves, and ends the loop.
@MainActor
final class Shutdown {
  /// How long clients get to see their sockets close, and the disk to take the last changes.
  private static let goodbyeSpan = TimeSpan.milliseconds(500)
  private static let savingSpan = TimeSpan.seconds(10)

  /// Why the last changes are not on disk.
  private(set) var unsaved: Failure?
  private let server: WebServer
  private let directory: Directory
  private var began: ServerInstant?
  private var isSaving = false
  private lazy var watch = Timer { [unowned self] in proceed() }

  init(server: WebServer, directory: Directory) {
    (self.server, self.directory) = (server, directory)
  }

  func begin() {
    guard began == nil else { return }
    began = EventLoop.now
    directory.services.log.write(.info, "stopping", "Stopping.")
    server.shutDown()
    watch.fire(after: .milliseconds(10), repeating: true)
  }

  private func proceed() {
    let waited = EventLoop.now - (began ?? .origin)
    if waited > Self.savingSpan { return finish(Failure("the disk did not answer in time")) }
    guard !isSaving, !server.hasOpenSockets || waited > Self.goodbyeSpan else { return }
    isSaving = true
    directory.savePositions()
    directory.services.journal.close { self.finish($0) }
  }

  private func finish(_ failure: Failure?) {
    unsaved = failure
    EventLoop.stop()
  }
}
