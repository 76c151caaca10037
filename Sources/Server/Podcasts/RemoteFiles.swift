import Core
import Crypto
import Feeds
import Fetch
import Posix
import Transport

/// The small things that feeds point to, fetched once for everyone, so that guests contact nobody else.
@MainActor
final class RemoteFiles {
  typealias Handler = @MainActor (Result<Path, Refusal>) -> Void

  private static let maxBytes = 16 << 20
  private static let bytesKept = 128 << 20
  /// What an entry counts as at the least, so that their number has a limit too.
  private static let minBytes = 32 << 10
  private static let maxFetches = 6
  private static let maxWaiting = 256
  private static let (successSpan, failureSpan) = (
    TimeSpan.seconds(6 * 3600), TimeSpan.seconds(300)
  )
  private static let maxChaptersWait = TimeSpan.seconds(2)

  private let folder: Path
  private let downloader: Downloader
  private let mailbox: Mailbox
  private let worker: Worker
  private var waiting: [String: [Handler]] = [:]
  private var unstarted: [String] = []
  private var kept: [String: (result: Result<Path, Refusal>, since: ServerInstant, bytes: Int)] =
    [:]

  init(in folder: Path, downloader: Downloader, services: Services) throws(Failure) {
    (self.folder, self.downloader, mailbox, worker) = (
      folder, downloader, services.mailbox, try Worker()
    )
    worker.run {
      for name in (try? Folder.visibleNames(in: folder)) ?? [] { File.remove(folder / name) }
    }
  }

  func file(at address: String, then handler: @escaping Handler) throws(Refusal) {
    if let (result, since, _) = kept[address],
      EventLoop.now - since < ((try? result.get()) == nil ? Self.failureSpan : Self.successSpan)
    {
      return handler(result)
    }
    guard waiting[address] != nil || waiting.count < Self.maxWaiting else {
      throw Refusal(.busy, "Too many pictures are being fetched.", wait: .seconds(1))
    }
    waiting[address, default: []].append(handler)
    if waiting[address]?.count == 1 { unstarted.append(address) }
    startNext()
  }

  /// None if they cannot be had, or not soon.
  func chapters(at address: String, then handler: @escaping @MainActor ([FeedChapter]) -> Void)
    throws(Refusal)
  {
    var timer: Timer?
    let finish: @MainActor ([FeedChapter]) -> Void = { chapters in
      guard let running = timer.take() else { return }
      running.close()
      handler(chapters)
    }
    try file(at: address) { [worker, mailbox] result in
      worker.run {
        let base = WebAddress.withoutCredentials(address)
        let chapters = try? FeedChapter.list(
          parsing: File(result.get()).contents(limit: 1 << 20), at: base)
        mailbox.post { finish(chapters ?? []) }
      }
    }
    timer = Timer { [mailbox] in mailbox.post { finish([]) } }
    timer?.fire(after: Self.maxChaptersWait)
  }

  /// The newest first, as whoever asked earlier may have scrolled on.
  private func startNext() {
    guard waiting.count - unstarted.count < Self.maxFetches, let address = unstarted.popLast()
    else { return }
    let path = folder / Digest(of: address).shortText
    downloader.document(at: address, validators: nil, limit: Self.maxBytes) {
      [self, worker, mailbox] fetched in
      worker.run {
        let result = fetched.mapError { Refusal(fetching: "it", $0) }.flatMap { document in
          Result { () throws(Failure) in try File.replace(path, with: document.body) }
            .map { path }.mapError { Refusal(.storageFailed, "It cannot be stored: \($0.reason).") }
        }
        mailbox.post { self.finish(address, result, bytes: (try? fetched.get().body.count) ?? 0) }
      }
    }
  }

  private func finish(_ address: String, _ result: Result<Path, Refusal>, bytes: Int) {
    kept[address] = (result, EventLoop.now, max(bytes, Self.minBytes))
    for handler in waiting.removeValue(forKey: address) ?? [] { handler(result) }
    var excess = kept.values.reduce(0) { $0 + $1.bytes } - Self.bytesKept
    while excess > 0, let (oldest, entry) = kept.min(by: { $0.value.since < $1.value.since }) {
      kept[oldest] = nil
      excess -= entry.bytes
      if let path = try? entry.result.get() { worker.run { File.remove(path) } }
    }
    startNext()
  }
}
