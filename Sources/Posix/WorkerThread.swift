import Glibc

/// A thread that runs jobs in order, for the life of the process. The queue's length is up to its
/// users, who each keep a fixed few jobs outstanding.
package final class WorkerThread: Sendable {
  package typealias Job = @Sendable () -> Void

  private let jobs = Lock<[Job]>([])
  private let waiting = Semaphore()

  /// A background worker yields the processor to playback.
  package init(isBackground: Bool = false) throws(Failure) {
    try Thread.start { self.serve() }
    // On Linux, niceness belongs to the calling thread.
    if isBackground { run { _ = nice(10) } }
  }

  package func run(_ job: @escaping Job) {
    jobs.withLock { $0.append(job) }
    waiting.signal()
  }

  private func serve() {
    while true {
      waiting.wait()
      jobs.withLock { $0.removeFirst() }()
    }
  }
}
