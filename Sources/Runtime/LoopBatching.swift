import CUV
import Core
import Glibc
import Posix

/// Has an idle loop sleep for up to 20 ms, and then handle all the input that has come.
///
/// A crowd's clock probes would each wake the loop, with the processor's caches cold, which costs
/// more than answering them. A loop that has work waiting does not sleep, so nothing is slowed in bulk.
/// A probe's reply gives the time at which the kernel received it, so the wait shifts no clock.
@MainActor
package final class LoopBatching {
  private static let maxSleep = TimeSpan.milliseconds(20)

  private let handle: LoopHandle<uv_prepare_t>

  /// `isWanted` is asked in every turn of the loop.
  package init(isWanted: @escaping @MainActor () -> Bool) {
    handle = LoopHandle { if isWanted() { Self.sleepIfIdle() } }
    uv_prepare_init(EventLoop.handle, handle.pointer)
    uv_prepare_start(handle.pointer) { LoopAction.perform($0) }
  }

  private static func sleepIfIdle() {
    let untilTimer = Int(uv_backend_timeout(EventLoop.handle))
    var input = pollfd(fd: uv_backend_fd(EventLoop.handle), events: Int16(POLLIN), revents: 0)
    guard untilTimer != 0, poll(&input, 1, 0) == 0 else { return }
    let span = untilTimer < 0 ? maxSleep : min(.milliseconds(untilTimer), maxSleep)
    Thread.sleep(nanoseconds: span.nanoseconds)
    uv_update_time(EventLoop.handle)
  }
}
