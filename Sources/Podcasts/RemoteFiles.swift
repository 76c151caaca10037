import Core
import Crypto
import Feeds
import Fetch
package import Posix
package import Runtime

/// The pictures, chapter lists and transcripts that feeds point to. The server fetches each once for everyone,
/// so that guests contact nobody else.
@MainActor
package final class RemoteFiles {
  typealias Handler = @MainActor (Result<Path, Refusal>) -> Void

  private struct Entry {
    let result: Result<Path, Refusal>
    let fetched: ServerInstant
    let bytes: Int

    var lifetime: TimeSpan { (try? result.get()) == nil ? .seconds(300) : .seconds(6 * 3600) }
  }

  private static let maxFileBytes = 16 << 20
  private static let capacityBytes = 128 << 20
  /// An entry counts as this large at least, so that their number has a limit too.
  private static let minEntryBytes = 32 << 10
  private static let maxFetches = 6
  private static let maxChaptersWait = TimeSpan.seconds(2)

  private let folder: Path
  private let fetcher: any Fetcher
  private let scheduler: any Scheduler
  private let worker: Worker
  /// These three are by address.
  private let requests = SharedRequests<String, Path>(
    limit: 256, refusal: Refusal(.busy, "Too many pictures are being fetched.", wait: .seconds(1)))
  private var unstarted: [String] = []
  private var entries: [String: Entry] = [:]

  package init(in folder: Path, fetcher: any Fetcher, scheduler: any Scheduler) throws(Failure) {
    self.folder = folder
    self.fetcher = fetcher
    self.scheduler = scheduler
    worker = try scheduler.makeWorker()
    worker.run {
      for name in (try? Folder.visibleNames(in: folder)) ?? [] { File.remove(folder / name) }
    }
  }

  func file(at address: String, then handler: @escaping Handler) throws(Refusal) {
    if let entry = entries[address], scheduler.now - entry.fetched < entry.lifetime {
      return handler(entry.result)
    }
    try requests.join(address, handler: handler) { unstarted.append(address) }
    startNext()
  }

  /// `convert` runs off the main loop. It gets nil if the file cannot be had, or is over `limit`.
  func read<Value: Sendable>(
    _ address: String, limit: Int, convert: @escaping @Sendable ([UInt8]?) -> Value,
    then finish: @escaping @MainActor (Value) -> Void
  ) throws(Refusal) {
    try file(at: address) { [worker] result in
      worker.run({ convert(try? File(result.get()).contents(limit: limit)) }, then: finish)
    }
  }

  /// Gives no chapters if they cannot be had, or not soon.
  func chapters(at address: String, then handler: @escaping @MainActor ([FeedChapter]) -> Void)
    throws(Refusal)
  {
    // Nil once the handler has been called.
    var timeout: (any Timer)?
    let finish: @MainActor ([FeedChapter]) -> Void = { chapters in
      guard let running = timeout else { return }
      timeout = nil
      running.close()
      handler(chapters)
    }
    try file(at: address) { [worker] result in
      worker.run(
        {
          let base = WebAddress.withoutCredentials(address)
          let chapters = try? FeedChapter.list(
            parsing: File(result.get()).contents(limit: 1 << 20), at: base)
          return chapters ?? []
        }, then: finish)
    }
    timeout = scheduler.makeTimer { [scheduler] in scheduler.post { finish([]) } }
    timeout?.fire(after: Self.maxChaptersWait)
  }

  /// The newest request goes first, as whoever asked earlier may have scrolled on.
  private func startNext() {
    guard requests.count - unstarted.count < Self.maxFetches, !unstarted.isEmpty else { return }
    let address = unstarted.removeLast()
    let path = folder / Digest(of: address).shortText
    fetcher.document(at: address, validators: nil, limit: Self.maxFileBytes) {
      [self, worker] fetched in
      let bytes = (try? fetched.get().body.count) ?? 0
      worker.run {
        Self.store(fetched, at: path)
      } then: {
        self.finish(address, $0, bytes: bytes)
      }
    }
  }

  nonisolated private static func store(_ fetched: Result<Document, FetchError>, at path: Path)
    -> Result<Path, Refusal>
  {
    fetched.mapError { Refusal(fetching: "it", $0) }.flatMap { document in
      Result { () throws(Failure) in try File.replace(path, with: document.body) }
        .map { path }.mapError { Refusal(.storageFailed, "It cannot be stored: \($0.reason).") }
    }
  }

  private func finish(_ address: String, _ result: Result<Path, Refusal>, bytes: Int) {
    entries[address] = Entry(
      result: result, fetched: scheduler.now, bytes: max(bytes, Self.minEntryBytes))
    requests.finish(address, with: result)
    var excess = entries.values.reduce(0) { $0 + $1.bytes } - Self.capacityBytes
    while excess > 0, let (oldest, entry) = entries.min(by: { $0.value.fetched < $1.value.fetched })
    {
      entries[oldest] = nil
      excess -= entry.bytes
      if let path = try? entry.result.get() { worker.run { File.remove(path) } }
    }
    startNext()
  }
}
