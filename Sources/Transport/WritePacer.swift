import Core
import Runtime

/// Lets sockets write for a short time in each turn of the loop, so that a broadcast to thousands
/// does not hold up clock replies.
@MainActor
final class WritePacer {
  private static let minSlice = TimeSpan.milliseconds(1)
  /// When the rest of the loop is busy, as with a rush of handshakes, writing gets this many times
  /// as long. Otherwise newcomers would starve those who are here of audio.
  private static let share = 3
  private static let maxSlice = TimeSpan.milliseconds(100)

  /// The sockets that wait for the next round, and those that are left of this one.
  private var line: [WebSocket] = []
  private var served: ArraySlice<WebSocket> = []
  /// Nil while nobody waits.
  private var waitingSince: ServerInstant?
  private lazy var idle = IdleWatcher { [unowned self] in release() }

  func add(_ socket: WebSocket) {
    line.append(socket)
    guard waitingSince == nil else { return }
    waitingSince = EventLoop.now
    idle.start()
  }

  private func release() {
    var now = EventLoop.now
    let waited = now - (waitingSince ?? now)
    let end = now + min(max(waited * Self.share, Self.minSlice), Self.maxSlice)
    while now < end, !(served.isEmpty && line.isEmpty) {
      if served.isEmpty { served = exchange(&line, with: [])[...] }
      served.popFirst()?.takeTurn()
      now = EventLoop.now
    }
    waitingSince = now
    guard served.isEmpty, line.isEmpty else { return }
    served = []
    waitingSince = nil
    idle.stop()
  }
}
