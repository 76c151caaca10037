import CWebSockets

/// Lets a few sockets write in each turn of the loop, so that a broadcast to thousands does not
/// hold up clock replies.
@MainActor
final class WritePacer {
  /// A write of a second's Opus takes about 25 µs, so a turn stays under 2 ms.
  private static let socketsPerTurn = 48

  private var line: [WebSocket] = []
  private var served: ArraySlice<WebSocket> = []
  private lazy var idle = LoopHandle<uv_idle_t> { [unowned self] in release() }

  init() {
    uv_idle_init(EventLoop.handle, idle.pointer)
  }

  func add(_ socket: WebSocket) {
    if line.isEmpty { uv_idle_start(idle.pointer) { LoopAction.perform($0) } }
    line.append(socket)
  }

  private func release() {
    if served.isEmpty { served = exchange(&line, with: [])[...] }
    for socket in served.prefix(Self.socketsPerTurn) { socket.takeTurn() }
    served = served.dropFirst(Self.socketsPerTurn)
    guard served.isEmpty else { return }
    served = []
    if line.isEmpty { uv_idle_stop(idle.pointer) }
  }
}
