/// A value that only one worker touches.
package final class Confined<Value>: Sendable {
  private let worker: Worker
  // Only the worker's jobs reach it, and they never overlap.
  nonisolated(unsafe) private var value: Value

  package init(_ value: sending Value, to worker: Worker) {
    self.value = value
    self.worker = worker
  }

  package func run(_ job: @escaping @Sendable (inout Value) -> Void) {
    worker.run { job(&self.value) }
  }

  /// Runs `work` on the worker, and then `finish` on the main loop.
  package func run<Result: Sendable>(
    _ work: @escaping @Sendable (inout Value) -> Result,
    then finish: @escaping @MainActor (Result) -> Void
  ) {
    worker.run({ work(&self.value) }, then: finish)
  }
}
