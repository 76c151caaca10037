import Glibc

/// A thread for one job that blocks for long, such as reading a live source.
package enum Thread {
  private final class Box {
    let job: @Sendable () -> Void

    init(_ job: @escaping @Sendable () -> Void) {
      self.job = job
    }
  }

  /// The thread ends with the job.
  package static func start(_ job: @escaping @Sendable () -> Void) throws(Failure) {
    var thread = pthread_t()
    let box = Unmanaged.passRetained(Box(job))
    let code = pthread_create(
      &thread, nil,
      { pointer in
        pointer.map { Unmanaged<Box>.fromOpaque($0).takeRetainedValue() }?.job()
        return nil
      }, box.toOpaque())
    guard code == 0 else {
      box.release()
      throw Failure("cannot start a thread: \(Failure(code: code).reason)")
    }
    pthread_detach(thread)
  }

  package static func sleep(nanoseconds: Int64) {
    guard nanoseconds > 0 else { return }
    var time = timespec(
      tv_sec: Int(nanoseconds / 1_000_000_000), tv_nsec: Int(nanoseconds % 1_000_000_000))
    nanosleep(&time, nil)
  }
}
