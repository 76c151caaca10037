package import Core
package import Posix

/// The real scheduler: libuv's loop, the system's clocks, and a thread for each worker.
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

  nonisolated package func post(_ job: @escaping @MainActor @Sendable () -> Void) {
    mailbox.post(job)
  }
}
