import CUV

/// Calls its action on the loop while a descriptor is ready.
@MainActor
package final class DescriptorWatcher {
  private var handle: LoopHandle<uv_poll_t>?

  /// This also makes the descriptor non-blocking.
  package init(_ descriptor: Int32, action: @escaping @MainActor () -> Void) {
    let handle = LoopHandle<uv_poll_t>(action: action)
    self.handle = handle
    uv_poll_init(EventLoop.handle, handle.pointer, descriptor)
  }

  /// Watches for input, for room to write, or for both. With neither, it stops.
  package func start(forReading: Bool = true, forWriting: Bool = false) {
    guard let handle else { return }
    let events = (forReading ? UV_READABLE.rawValue : 0) | (forWriting ? UV_WRITABLE.rawValue : 0)
    uv_poll_start(handle.pointer, Int32(events)) { handle, _, _ in LoopAction.perform(handle) }
  }

  package func stop() {
    if let handle { uv_poll_stop(handle.pointer) }
  }

  /// Call this before the descriptor is closed. Closing a handle takes the descriptor's number out
  /// of epoll, and afterwards that number may be another connection's.
  package func close() { handle = nil }
}

/// Calls its action in every turn of the loop, which does not sleep meanwhile.
@MainActor
package final class IdleWatcher {
  private let handle: LoopHandle<uv_idle_t>

  package init(action: @escaping @MainActor () -> Void) {
    handle = LoopHandle(action: action)
    uv_idle_init(EventLoop.handle, handle.pointer)
  }

  package func start() { uv_idle_start(handle.pointer) { LoopAction.perform($0) } }

  package func stop() { uv_idle_stop(handle.pointer) }
}
