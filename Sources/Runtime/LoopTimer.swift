import CUV
package import Core

/// A timer on libuv's loop.
@MainActor
package final class LoopTimer: Timer {
  /// Added to each delay, as both the delay and the loop's clock are rounded down to a millisecond.
  package static let slack = TimeSpan.milliseconds(2)

  private var handle: LoopHandle<uv_timer_t>?

  package init(action: @escaping @MainActor () -> Void) {
    let handle = LoopHandle<uv_timer_t>(action: action)
    self.handle = handle
    uv_timer_init(EventLoop.handle, handle.pointer)
  }

  package func fire(after delay: TimeSpan, repeating: Bool) {
    guard let handle else { return }
    let milliseconds = UInt64(max(delay.nanoseconds, 0) / 1_000_000)
    uv_update_time(EventLoop.handle)
    let first = milliseconds + UInt64(Self.slack.nanoseconds / 1_000_000)
    uv_timer_start(
      handle.pointer, { LoopAction.perform($0) }, first, repeating ? milliseconds : 0)
  }

  package func cancel() {
    if let handle { uv_timer_stop(handle.pointer) }
  }

  package func close() { handle = nil }
}
