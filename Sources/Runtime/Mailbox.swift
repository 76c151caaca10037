import CUV
import Posix

/// Carries jobs from other threads to the main loop. It lasts as long as the process.
final class Mailbox: Sendable {
  typealias Job = @MainActor @Sendable () -> Void

  private let jobs = Lock<[Job]>([])
  private let wakeUp: LoopHandle<uv_async_t>

  @MainActor init() {
    wakeUp = LoopHandle { [jobs] in
      let batch = jobs.withLock { exchange(&$0, with: []) }
      for job in batch { job() }
    }
    uv_async_init(EventLoop.handle, wakeUp.pointer) { LoopAction.perform($0) }
    _ = Unmanaged.passRetained(wakeUp)
  }

  func post(_ job: @escaping Job) {
    jobs.withLock { $0.append(job) }
    uv_async_send(wakeUp.pointer)
  }
}
