import Core
import Library
import Music
import Posix
import Runtime

/// Keeps a `SongDatabase` of the library as it is now, and runs searches of it.
@MainActor
final class SongSource {
  /// A scan changes the library all the time, so the database may then be this old.
  private static let maxAgeInScan = TimeSpan.seconds(5)

  private(set) var database = SongDatabase([], revision: -1)
  private let library: MusicLibrary
  private let scans: Scans
  private let scheduler: any Scheduler
  private let worker: Worker
  private let searches = RequestQueue(
    limit: 256, refusal: Refusal(.busy, "Too many searches are waiting.", wait: .seconds(1)))
  private var madeAt: ServerInstant?
  /// Nil unless a new database is being made.
  private var waiting: [@MainActor () -> Void]?

  init(library: MusicLibrary, scans: Scans, scheduler: any Scheduler) throws(Failure) {
    self.library = library
    self.scans = scans
    self.scheduler = scheduler
    worker = try scheduler.makeWorker(isBackground: true)
  }

  var isScanning: Bool { scans.isScanning }

  var isCurrent: Bool {
    let isRecent = madeAt.map { scheduler.now - $0 < Self.maxAgeInScan } ?? false
    return database.revision == library.revision || (isScanning && isRecent)
  }

  /// Makes a new database. `finish` is called on a later turn of the loop.
  func refresh(then finish: (@MainActor () -> Void)? = nil) {
    let isFirst = waiting == nil
    waiting = (waiting ?? []) + (finish.map { [$0] } ?? [])
    guard isFirst else { return }
    let revision = library.revision
    library.query(for: Requester(isGuest: false, name: "MPD")) {
      $0.files(Filter())
    } then: { [self] result in
      let files = try? result.get()
      worker.run {
        files.map { SongDatabase($0, revision: revision) }
      } then: { [self] new in
        database = new ?? database
        madeAt = scheduler.now
        for finish in waiting.take() ?? [] { finish() }
      }
    }
  }

  /// `work` runs on another thread, and `finish` on the main loop.
  func search<Value: Sendable>(
    for requester: Requester, _ work: @escaping @Sendable (SongDatabase) -> Value,
    then finish: @escaping @MainActor (Result<Value, Refusal>) -> Void
  ) {
    searches.submit(
      for: requester, { [worker, database] done in worker.run({ work(database) }, then: done) },
      then: finish)
  }
}
