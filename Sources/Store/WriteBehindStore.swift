package import Core
import Library
package import Posix
package import Runtime

/// Where a `WriteBehindStore` puts things. Its calls block, and all come from one thread.
package protocol Storage {
  func write(_ changes: Changes, isDurable: Bool) throws(Failure)
  func waveform(of id: TrackID) throws(Failure) -> [UInt8]?
  func description(of episode: TrackID) throws(Failure) -> String?
}

extension Database: Storage {}

/// Saves the server's state, which lives in memory, on a thread of its own. Everything that changes
/// during one write goes into the next.
@MainActor
package final class WriteBehindStore {
  /// Gets nil, or the reason why the changes are not on disk.
  package typealias Waiter = @MainActor (Refusal?) -> Void

  private static let retryDelay = TimeSpan.seconds(1)
  private static let maxBriefWait = TimeSpan.seconds(1)

  private struct Batch {
    var changes = Changes()
    var isDurable = false
    var waiters: [Waiter] = []
  }

  /// The last write failed.
  package private(set) var isFailing = false
  /// Nil once closed.
  private let storage: Confined<(any Storage)?>
  private let scheduler: any Scheduler
  private let log: any Log
  /// A write waits for one read at most. A whole room asks for each waveform at once.
  private let reads = RequestQueue(
    limit: 20_000, refusal: Refusal(.busy, "Too many are reading the library.", wait: .seconds(1)))
  private var next: Batch?
  private var writing: Batch?
  private var isClosed = false
  /// The waiters of `whenSavedOrStalled`, by a serial number.
  private var briefWaiters: [Int: @MainActor () -> Void] = [:]
  private var lastBriefSerial = 0
  private lazy var briefTimeout = scheduler.makeTimer { [unowned self] in
    let waiters = exchange(&briefWaiters, with: [:])
    for waiter in waiters.values { waiter() }
  }
  private lazy var retry = scheduler.makeTimer { [unowned self] in write() }

  package init(storage: sending any Storage, scheduler: any Scheduler, log: any Log)
    throws(Failure)
  {
    self.storage = Confined(storage, to: try scheduler.makeWorker())
    self.scheduler = scheduler
    self.log = log
  }

  /// A durable change is flushed to the disk itself, because someone will be told of it.
  package func record(durably: Bool, _ edit: (inout Changes) -> Void) {
    // Write on a later turn of the loop, so that changes which belong together are written together.
    if next == nil { scheduler.post { self.write() } }
    var batch = next.take() ?? Batch()
    edit(&batch.changes)
    batch.changes.origin = origin
    batch.isDurable = batch.isDurable || durably
    next = batch
  }

  /// Calls `waiter` once every durable change so far is on disk, which may be now.
  package func whenSaved(_ waiter: @escaping Waiter) {
    if next?.isDurable == true || (isClosed && next != nil) {
      next?.waiters.append(waiter)
      if isFailing { write() }
    } else if writing?.isDurable == true {
      writing?.waiters.append(waiter)
    } else {
      waiter(nil)
    }
  }

  /// As `whenSaved`, but it waits a second at most, and not at all while writes are failing.
  package func whenSavedOrStalled(_ waiter: @escaping @MainActor () -> Void) {
    guard !isFailing else { return waiter() }
    lastBriefSerial += 1
    let serial = lastBriefSerial
    if briefWaiters.isEmpty { briefTimeout.fire(after: Self.maxBriefWait) }
    briefWaiters[serial] = waiter
    whenSaved { [self] _ in briefWaiters.removeValue(forKey: serial)?() }
  }

  /// `convert` runs on the database's thread, and `finish` on the main loop.
  package func readWaveform<Value: Sendable>(
    of track: TrackID, for requester: Requester, convert: @escaping @Sendable ([UInt8]?) -> Value,
    then finish: @escaping @MainActor (Result<Value, Refusal>) -> Void
  ) {
    reads.submit(
      for: requester,
      { [self] done in
        let unwritten = next?.changes.waveforms[track] ?? writing?.changes.waveforms[track]
        storage.run({ convert(unwritten ?? (try? $0?.waveform(of: track))) }, then: done)
      }, then: finish)
  }

  /// `convert` runs on the database's thread, and `finish` on the main loop.
  package func readDescription<Value: Sendable>(
    of episode: TrackID, for requester: Requester, convert: @escaping @Sendable (String) -> Value,
    then finish: @escaping @MainActor (Result<Value, Refusal>) -> Void
  ) {
    reads.submit(
      for: requester,
      { [self] done in
        let change = next?.changes.episodes[episode] ?? writing?.changes.episodes[episode]
        let unwritten = change??.description
        storage.run({ convert(unwritten ?? (try? $0?.description(of: episode)) ?? "") }, then: done)
      }, then: finish)
  }

  /// Writes what is left and closes the database, which folds SQLite's log into its one file.
  package func close(then finish: @escaping @MainActor (Failure?) -> Void) {
    isClosed = true
    var changes = next?.changes ?? Changes()
    if let writing { changes.restore(writing.changes) }
    changes.origin = origin
    storage.run(
      { [changes] storage in
        let closing = storage.take()
        return Failure.catching { () throws(Failure) in try closing?.write(changes, isDurable: true)
        }
      }, then: finish)
  }

  private var origin: Int { scheduler.secondsSince1970 - Int(scheduler.now.seconds) }

  private func write() {
    guard writing == nil, !isClosed, let batch = next else { return }
    next = nil
    writing = batch
    storage.run { [changes = batch.changes, isDurable = batch.isDurable] storage in
      Failure.catching { () throws(Failure) in try storage?.write(changes, isDurable: isDurable) }
    } then: { [self] failure in
      finishWrite(failure)
    }
  }

  private func finishWrite(_ failure: Failure?) {
    guard let batch = writing.take() else { return }
    logChange(to: failure)
    isFailing = failure != nil
    if isFailing {
      next = next ?? Batch()
      next?.changes.restore(batch.changes)
      next?.changes.origin = origin
      if batch.isDurable { next?.isDurable = true }
    }
    let refusal = failure.map {
      Refusal(
        .storageFailed, "That is done, but not saved, so a restart may undo it: \($0.reason).")
    }
    for waiter in batch.waiters { waiter(refusal) }
    if failure == nil || next?.waiters.isEmpty == false {
      write()
    } else {
      retry.fire(after: Self.retryDelay)
    }
  }

  private func logChange(to failure: Failure?) {
    if let failure, !isFailing {
      log.write(
        .error, "storage_failed",
        "Cannot save to the database: \(failure.reason). Changes are held until it can.")
    } else if failure == nil, isFailing {
      log.write(.info, "storage_recovered", "The database is being saved again.")
    }
  }
}
