import Glibc

/// A thread that runs jobs in order, for the life of the process. The queue's length is up to its
/// users, who each keep a fixed few jobs outstanding.
package final class WorkerThread: Sendable {
  package typealias Job = @Sendable () -> Void

  private let jobs = Lock<[Job]>([])
  private let waiting = Semaphore()

  /// A background worker yields the processor to playback.
  package init(isBackground: Bool = false) throws(Failure) {
    var thread = pthread_t()
    let code = pthread_create(
      &thread, nil,
      { pointer in
        pointer.map { Unmanaged<WorkerThread>.fromOpaque($0).takeUnretainedValue() }?.serve()
        return nil
      }, Unmanaged.passRetained(self).toOpaque())
    guard code == 0 else { throw Failure("cannot start a thread: \(Failure(code: code).reason)") }
    pthread_detach(thread)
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
