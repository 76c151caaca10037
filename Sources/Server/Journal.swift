import Core
import Posix
import Store
import Transport

/// Carries changes to the database's thread. All that change during one write share the next.
@MainActor
final class Journal {
  /// Gets nil, or why the changes are not on disk.
  typealias Waiter = @MainActor (Refusal?) -> Void

  private static let retryDelay = TimeSpan.seconds(1)

  private static let maxHastyWait = TimeSpan.seconds(1)

  private struct Batch {
    var changes = Changes()
    var isDurable = false
    var waiters: [Waiter] = []
  }

  private let database: Confined<Database?>
  private let mailbox: Mailbox
  private let log: Log
  private var next: Batch?
  private var writing: Batch?
  private(set) var isFailing = false
  private var isClosed = false
  private var hasty: [Int: @MainActor () -> Void] = [:]
  private var lastHasty = 0
  private lazy var patience = Timer { [unowned self] in
    for waiter in exchange(&hasty, with: [:]).values { waiter() }
  }
  private lazy var retry = Timer { [unowned self] in write() }

  init(database: sending Database, mailbox: Mailbox, log: Log) throws(Failure) {
    self.database = Confined(database, to: try Worker())
    (self.mailbox, self.log) = (mailbox, log)
  }

  /// A durable change is one that someone will be told of, and so waits for the disk itself.
  func record(durably: Bool, _ edit: (inout Changes) -> Void) {
    // Later in this turn of the loop, so that changes which belong together are written together.
    if next == nil { mailbox.post { self.write() } }
    var batch = next.take() ?? Batch()
    edit(&batch.changes)
    batch.isDurable = batch.isDurable || durably
    next = batch
  }

  /// Calls `waiter` once every durable change so far is on disk, which may be now.
  func whenSaved(_ waiter: @escaping Waiter) {
    if next?.isDurable == true || (isClosed && next != nil) {
      next?.waiters.append(waiter)
      if isFailing { write() }
    } else if writing?.isDurable == true {
      writing?.waiters.append(waiter)
    } else {
      waiter(nil)
    }
  }

  /// As `whenSaved`, but it waits only so long, and not at all while writes are failing.
  func whenSavedOrStalled(_ waiter: @escaping @MainActor () -> Void) {
    guard !isFailing else { return waiter() }
    lastHasty += 1
    if hasty.isEmpty { patience.fire(after: Self.maxHastyWait) }
    hasty[lastHasty] = waiter
    whenSaved { [self, number = lastHasty] _ in hasty.removeValue(forKey: number)?() }
  }

  /// `use` runs on the database's thread.
  func readWaveform(of track: TrackID, use: @escaping @Sendable ([UInt8]?) -> Void) {
    let unwritten = next?.changes.waveforms[track] ?? writing?.changes.waveforms[track]
    database.run { use(unwritten ?? (try? $0?.waveform(of: track))) }
  }

  /// `use` runs on the database's thread.
  func readDescription(of episode: TrackID, use: @escaping @Sendable (String) -> Void) {
    let unwritten = (next?.changes.episodes[episode] ?? writing?.changes.episodes[episode])??
      .description
    database.run { use(unwritten ?? (try? $0?.description(of: episode)) ?? "") }
  }

  /// Writes what is left, and folds the log into the database's one file.
  func close(then done: @escaping @MainActor (Failure?) -> Void) {
    isClosed = true
    var changes = next?.changes ?? Changes()
    if let writing { changes.restore(writing.changes) }
    database.run { [changes, mailbox] database in
      var failure: Failure?
      do throws(Failure) { try database.take()?.write(changes, isDurable: true) } catch {
        failure = error
      }
      mailbox.post { [failure] in done(failure) }
    }
  }

  private func write() {
    guard writing == nil, !isClosed, let batch = next.take() else { return }
    writing = batch
    database.run { [self, changes = batch.changes, isDurable = batch.isDurable] database in
      var failure: Failure?
      do throws(Failure) { try database?.write(changes, isDurable: isDurable) } catch {
        failure = error
      }
      mailbox.post { [failure] in self.finish(failure) }
    }
  }

  private func finish(_ failure: Failure?) {
    guard let batch = writing.take() else { return }
    if exchange(&isFailing, with: failure != nil) != isFailing {
      if let failure {
        log.write(
          .error, "storage_failed",
          "Cannot save to the database: \(failure.reason). Changes are held until it can.")
      } else {
        log.write(.info, "storage_recovered", "The database is being saved again.")
      }
    }
    if failure != nil {
      next = next ?? Batch()
      next?.changes.restore(batch.changes)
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
}
