import Core
import Posix
import Relay
import Rooms
import Runtime
import Store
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
  private let hub: RelayHub?
  private let rooms: RoomManager
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  private var began: ServerInstant?
  private var isSaving = false
  private lazy var timer = scheduler.makeTimer { [unowned self] in proceed() }

  init(
    server: WebServer, hub: RelayHub?, rooms: RoomManager, store: WriteBehindStore,
    scheduler: any Scheduler,
    log: any Log
  ) {
    self.server = server
    self.hub = hub
    self.rooms = rooms
    self.store = store
    self.scheduler = scheduler
    self.log = log
  }

  func begin() {
    guard began == nil else { return }
    began = scheduler.now
    log.write(.info, "stopping", "Stopping.")
    server.shutDown()
    hub?.shutDown()
    timer.fire(after: .milliseconds(10), repeating: true)
  }

  private func proceed() {
    let waited = scheduler.now - (began ?? .origin)
    if waited > Self.savingSpan { return finish(Failure("the disk did not answer in time")) }
    guard !isSaving, !server.hasOpenSockets || waited > Self.goodbyeSpan else { return }
    isSaving = true
    rooms.savePositions()
    store.close { self.finish($0) }
  }

  private func finish(_ failure: Failure?) {
    unsaved = failure
    EventLoop.stop()
  }
}
