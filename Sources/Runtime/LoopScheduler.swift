package import Core
import Dispatch
package import Posix

/// The real scheduler: libuv's loop, the system's clocks, and real threads.
@MainActor
package final class LoopScheduler: Scheduler {
  nonisolated private let mailbox: Mailbox

  package init() {
    mailbox = Mailbox()
  }

  nonisolated package var now: ServerInstant { EventLoop.now }
  nonisolated package var secondsSince1970: Int { Process.secondsSince1970 }

  package func makeTimer(_ action: @escaping @MainActor () -> Void) -> any Timer {
    LoopTimer(action: action)
  }

  package func makeWorker(isBackground: Bool) throws(Failure) -> Worker {
    let thread = try WorkerThread(isBackground: isBackground)
    return Worker(scheduler: self) { thread.run($0) }
  }

  /// A serial queue gets a thread however many others are blocked, up to Dispatch's limit of 255.
  package func makePooledWorker() -> Worker {
    let queue = DispatchQueue(label: "worker")
    return Worker(scheduler: self) { queue.async(execute: $0) }
  }

  nonisolated package func post(_ job: @escaping @MainActor @Sendable () -> Void) {
    mailbox.post(job)
  }
}
