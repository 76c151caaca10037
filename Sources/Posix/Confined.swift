/// A value that only one worker's thread touches.
package final class Confined<Value>: Sendable {
  private let worker: Worker
  // Reached only inside the worker's jobs, which never overlap.
  nonisolated(unsafe) private var value: Value

  package init(_ value: sending Value, to worker: Worker) {
    self.value = value
    self.worker = worker
  }

  package func run(_ job: @escaping @Sendable (inout Value) -> Void) {
    worker.run { job(&self.value) }
  }
}
