/// Runs jobs in order, off the main loop. It does not limit its queue: each user keeps only a few
/// jobs outstanding.
package final class Worker: Sendable {
  package typealias Job = @Sendable () -> Void

  private let scheduler: any Scheduler
  private let enqueue: @Sendable (@escaping Job) -> Void

  init(scheduler: any Scheduler, enqueue: @escaping @Sendable (@escaping Job) -> Void) {
    self.scheduler = scheduler
    self.enqueue = enqueue
  }

  package func run(_ job: @escaping Job) { enqueue(job) }

  /// Runs `work` on the worker, and then `finish` on the main loop.
  package func run<Value: Sendable>(
    _ work: @escaping @Sendable () -> Value, then finish: @escaping @MainActor (Value) -> Void
  ) {
    enqueue { [scheduler] in
      let value = work()
      scheduler.post { finish(value) }
    }
  }
}
