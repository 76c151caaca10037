import Audio
import Core
import Fetch
import Library
import Media
import Posix
import Store
import Transport

/// Episodes' audio on disk. One is downloaded while a room has it, and then kept until its space is
/// needed.
@MainActor
final class EpisodeCache {
  private struct Download {
    let address: String
    let growth: Growth
    var transfer: Transfer?
    var restarts = 0
    var retries = 0
    /// A failure stands this long, so that the rooms hear of it before it is tried again.
    var retryAt: ServerInstant?
  }

  /// Others wait their turn.
  private static let maxTransfers = 16
  /// A host that changes its file for every request, and also drops it, would go on for ever.
  private static let maxRestarts = 5
  /// Of a download that broke off, by itself and at ever longer intervals: over about an hour.
  private static let maxRetries = 12
  private static let failureSpan = TimeSpan.seconds(5)

  private(set) var files: [TrackID: CachedEpisode]
  /// The episodes that rooms are playing, or about to.
  var inUse: () -> Set<TrackID> = { [] }
  /// Its length has become known.
  var onChange: (Set<TrackID>) -> Void = { _ in }

  private let folder: Path
  private let downloader: Downloader
  private let services: Services
  private let worker: Worker
  private let helper: Helper
  private let sweeper: Worker
  private var downloads: [TrackID: Download] = [:]
  /// By file name. Each is analysed once in a run.
  private var examined: Set<String> = []
  private var suspects: Set<TrackID> = []
  private var stamps: [String: FileStamp] = [:]
  private lazy var timer = Timer { [unowned self] in tend() }

  init(
    _ saved: [TrackID: CachedEpisode], in folder: Path, downloader: Downloader, services: Services
  ) throws(Failure) {
    (files, self.folder, self.downloader, self.services) = (saved, folder, downloader, services)
    (worker, helper, sweeper) = (
      try Worker(isBackground: true), services.helper(.analysis), try Worker()
    )
    // The folder may have been emptied, left out of a backup, or written further than was recorded.
    let names = Set(saved.values.map(\.name))
    for name in (try? Folder.visibleNames(in: folder)) ?? [] where !names.contains(name.text) {
      File.remove(folder / name)
    }
    for (id, file) in saved {
      guard let status = try? FileStatus(of: folder / file.name),
        !file.isComplete || status.size == file.bytes
      else {
        discard(id)
        continue
      }
      files[id]?.bytes = status.size
      stamps[file.name] = status.stamp
    }
  }

  func path(of id: TrackID) -> Path? { files[id].map { folder / $0.name } }

  func source(of id: TrackID) -> Source {
    var source = Source(path(of: id) ?? Path(""))
    source.growth = downloads[id]?.growth
    if let file = files[id], let analysis = file.analysis, let stamp = stamps[file.name] {
      source.analysed = (stamp, analysis)
    }
    return source
  }

  func progress(of id: TrackID) -> (bytes: Int, total: Int?)? {
    guard let download = downloads[id], download.retryAt == nil else { return nil }
    return files[id].map { ($0.bytes, $0.total) }
  }

  func want(_ id: TrackID, from address: String) {
    let file = files[id] ?? CachedEpisode()
    files[id] = file
    files[id]?.used = Process.secondsSince1970
    guard !file.isComplete else {
      if files[id]?.used != file.used { save(id) }
      return examine(id)
    }
    if let download = downloads[id], download.retryAt.map({ $0 > EventLoop.now }) ?? true { return }
    // Readers hold the growth, so a second attempt keeps it.
    downloads[id] = Download(address: address, growth: downloads[id]?.growth ?? Growth())
    resume(id)
    timer.fire(after: .seconds(1), repeating: true)
  }

  func discard(_ id: TrackID) {
    downloads.removeValue(forKey: id)?.transfer?.cancel()
    guard let file = files.removeValue(forKey: id) else { return }
    stamps[file.name] = nil
    examined.remove(file.name)
    save(id)
    sweeper.run { [path = folder / file.name] in File.remove(path) }
  }

  private func resume(_ id: TrackID) {
    downloads[id]?.retryAt = nil
    // What is there already can be played without its server.
    downloads[id]?.growth.state = .growing(bytes: files[id]?.bytes ?? 0)
    start(id)
  }

  private func start(_ id: TrackID) {
    guard let file = files[id], let download = downloads[id],
      downloads.values.count(where: { $0.transfer != nil }) < Self.maxTransfers
    else { return }
    let validators = Validators(entityTag: file.entityTag, lastModified: file.lastModified)
    let record = FileRecord(bytes: file.bytes, total: file.total, validators: validators)
    let limit = min(services.limits.episodeMegabytes, services.limits.cacheMegabytes) << 20
    save(id)
    downloads[id]?.transfer = downloader.file(
      at: download.address, into: folder / file.name, resuming: record, limit: limit
    ) {
      [self, growth = download.growth, mailbox = services.mailbox] event in
      mailbox.post {
        if self.downloads[id]?.growth === growth, self.downloads[id]?.transfer != nil {
          self.handle(event, of: id)
        }
      }
    }
  }

  private func handle(_ event: FileEvent, of id: TrackID) {
    guard let download = downloads[id] else { return }
    switch event {
    case .progress(let record):
      note(record, of: id)
      download.growth.state = .growing(bytes: record.bytes)
      if !makeSpace() {
        fail(id, "the cache is full of episodes that rooms are playing (see --cache-mib)")
      }
    case .finished(let record):
      files[id]?.isComplete = true
      note(record, of: id)
      save(id)
      download.growth.state = .complete
      downloads[id] = nil
      _ = makeSpace()
      examine(id)
    case .changed where download.restarts < Self.maxRestarts:
      // A room plays out the old file as far as it goes, and then waits for the new one.
      discard(id)
      want(id, from: download.address)
      downloads[id]?.restarts = download.restarts + 1
    case .changed: fail(id, "its server keeps changing the file")
    case .failed(let error): fail(id, error.reason)
    }
  }

  private func note(_ record: FileRecord, of id: TrackID) {
    guard var file = files[id] else { return }
    let known = (file.total, file.entityTag, file.lastModified)
    (file.bytes, file.total) = (record.bytes, record.total)
    (file.entityTag, file.lastModified) = (
      record.validators.entityTag, record.validators.lastModified
    )
    files[id] = file
    if known != (file.total, file.entityTag, file.lastModified) { save(id) }
  }

  private func fail(_ id: TrackID, _ reason: String) {
    downloads[id]?.transfer.take()?.cancel()
    downloads[id]?.retryAt = EventLoop.now + Self.failureSpan
    downloads[id]?.growth.state = .failed(Failure("it cannot be fetched: \(reason)"))
  }

  /// Returns whether all fits.
  private func makeSpace() -> Bool {
    var excess =
      files.values.reduce(0) { $0 + max($1.bytes, $1.total ?? 0) } - services.limits.cacheMegabytes
      << 20
    guard excess > 0 else { return true }
    let needed = inUse()
    for (id, file) in files.sorted(by: { $0.value.used < $1.value.used })
    where excess > 0 && !needed.contains(id) {
      excess -= max(file.bytes, file.total ?? 0)
      discard(id)
    }
    return excess <= 0
  }

  /// Stops the downloads that no room needs any more, and starts those that were waiting.
  private func tend() {
    let needed = inUse()
    for (id, download) in downloads where !needed.contains(id) {
      download.transfer?.cancel()
      downloads[id] = nil
      if files[id]?.bytes == 0 { discard(id) } else { save(id) }
    }
    for (id, download) in downloads where download.transfer == nil {
      guard let retryAt = download.retryAt else {
        start(id)
        continue
      }
      let due = retryAt + Self.failureSpan * (download.retries * download.retries)
      if files[id]?.bytes != 0, download.retries < Self.maxRetries, due <= EventLoop.now {
        downloads[id]?.retries += 1
        resume(id)
      }
    }
    for id in exchange(&suspects, with: []) where files[id]?.analysis == nil { discard(id) }
    if downloads.isEmpty { timer.cancel() }
  }

  private func examine(_ id: TrackID) {
    guard let file = files[id], file.analysis == nil, examined.insert(file.name).inserted else {
      return
    }
    worker.run { [self, helper, path = folder / file.name, mailbox = services.mailbox] in
      let chapters = (try? helper.describe(path).chapters) ?? []
      mailbox.post { if self.files[id]?.name == file.name { self.files[id]?.chapters = chapters } }
      let (result, stamp) = (
        Result { () throws(Failure) in try helper.analyse(path) }, try? FileStatus(of: path).stamp
      )
      mailbox.post {
        if self.files[id]?.name == file.name { self.adopt(result, stamp: stamp, of: id) }
      }
    }
  }

  private func adopt(
    _ result: Result<(analysis: Analysis, waveform: [UInt8]), Failure>, stamp: FileStamp?,
    of id: TrackID
  ) {
    guard let name = files[id]?.name else { return }
    switch result {
    case .success(let (analysis, waveform)):
      files[id]?.analysis = analysis
      stamps[name] = stamp
      services.journal.record(durably: false) { $0.waveforms[id] = waveform }
      save(id)
      onChange([id])
    case .failure:
      // It may have been an error page, so it is fetched again once the rooms have found that out.
      suspects.insert(id)
      timer.fire(after: Self.failureSpan, repeating: true)
    }
  }

  private func save(_ id: TrackID) {
    services.journal.record(durably: false) { $0.episodeFiles[id] = .some(files[id]) }
  }
}
