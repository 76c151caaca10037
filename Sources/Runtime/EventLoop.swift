import CUV
package import Core
import Glibc
import Posix

/// The libuv loop on the main thread, which owns every socket and every room.
@MainActor
package enum EventLoop {
  static let handle = uv_default_loop()
  nonisolated private static let origin = Process.monotonicNanoseconds

  /// The `uv_loop_t`, for a library that runs on the loop.
  package static var pointer: UnsafeMutableRawPointer? { UnsafeMutableRawPointer(handle) }

  /// The server's clock.
  nonisolated package static var now: ServerInstant {
    let origin = origin
    return .origin + TimeSpan(nanoseconds: Process.monotonicNanoseconds - origin)
  }

  /// Returns after `stop`.
  package static func run() {
    // A peer that closes in mid-write must not end the process.
    signal(SIGPIPE, SIG_IGN)
    uv_run(handle, UV_RUN_DEFAULT)
  }

  package static func stop() { uv_stop(handle) }

  /// Calls `action` on the loop when SIGINT or SIGTERM arrives, for the life of the process.
  package static func onTermination(_ action: @escaping @MainActor () -> Void) {
    for number in [SIGINT, SIGTERM] { watch(number, action) }
  }

  /// Calls `action` on the loop when SIGHUP arrives.
  package static func onHangUp(_ action: @escaping @MainActor () -> Void) { watch(SIGHUP, action) }

  private static func watch(_ number: Int32, _ action: @escaping @MainActor () -> Void) {
    let watcher = LoopHandle<uv_signal_t>(action: action)
    uv_signal_init(handle, watcher.pointer)
    uv_signal_start(watcher.pointer, { handle, _ in LoopAction.perform(handle) }, number)
    _ = Unmanaged.passRetained(watcher)
  }
}
