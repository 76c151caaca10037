import Synchronization

/// A file's download. Releasing this object does not cancel it.
package final class Transfer: Sendable {
  private let loop: TransferLoop
  private let cancellation = Atomic(false)
  // Only the loop's thread touches it.
  nonisolated(unsafe) weak var job: FileJob?

  init(loop: TransferLoop) {
    self.loop = loop
  }

  var isCancelled: Bool { cancellation.load(ordering: .acquiring) }

  /// Safe on any thread. A write or an event that is under way may still complete, but it does so
  /// before the same downloader starts anything that was asked for after this call.
  package func cancel() {
    cancellation.store(true, ordering: .releasing)
    loop.post { self.job?.stop() }
  }
}
