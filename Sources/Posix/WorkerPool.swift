/// Workers that are handed out in turn.
package struct WorkerPool: Sendable {
  private let workers: [Worker]
  private var turn = 0

  package init(count: Int) throws(Failure) {
    workers = try (0..<max(count, 1)).map { _ throws(Failure) in try Worker() }
  }

  package mutating func next() -> Worker {
    turn = (turn + 1) % workers.count
    return workers[turn]
  }
}
