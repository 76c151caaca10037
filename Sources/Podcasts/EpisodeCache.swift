import Audio
package import Core
import Fetch
package import Library
import Media
package import Posix
package import Rooms
package import Runtime
package import Store

/// Episodes' audio on disk. An episode is downloaded while a room has it, and is then kept until its
/// space is needed.
@MainActor
package final class EpisodeCache {
  private struct Download {
    let address: String
    let progress: DownloadProgress
    /// Nil while the download waits for its turn, or has failed.
    var transfer: (any Cancellable)?
    var retry = RetryPolicy()
  }

  /// Why a whole file has no analysis.
  private enum AnalysisFailure {
    /// The system failed, so the analysis is tried again.
    case passing
    /// The file may be an error page. It is discarded once the rooms have failed to play it.
    case notAudio
    /// The file may play for some way, so it is discarded only when no room has it on.
    case damaged
  }

  /// Further downloads wait their turn.
  private static let maxTransfers = 16

  package private(set) var files: [TrackID: CachedEpisode]

  private let folder: Path
  private let limits: Limits
  private let fetcher: any Fetcher
  private let analyser: any AudioAnalyser
  private let rooms: RoomRegistry
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let analysisWorker: Worker
  private let removalWorker: Worker
  private var downloads: [TrackID: Download] = [:]
  /// The names of the files that have been sent for analysis.
  private var analysedNames: Set<String> = []
  private var failedAnalyses: [TrackID: AnalysisFailure] = [:]
  /// By file name.
  private var stamps: [String: FileStamp] = [:]
  private lazy var timer = scheduler.makeTimer { [unowned self] in reviewDownloads() }
  private lazy var analysisTimer = scheduler.makeTimer { [unowned self] in reviewFailedAnalyses() }

  package init(
    restoring saved: [TrackID: CachedEpisode], in folder: Path, limits: Limits,
    fetcher: any Fetcher, analyser: any AudioAnalyser, rooms: RoomRegistry,
    store: WriteBehindStore, scheduler: any Scheduler
  ) throws(Failure) {
    files = saved
    self.folder = folder
    self.limits = limits
    self.fetcher = fetcher
    self.analyser = analyser
    self.rooms = rooms
    self.store = store
    self.scheduler = scheduler
    analysisWorker = try scheduler.makeWorker(isBackground: true)
    removalWorker = try scheduler.makeWorker()
    reconcileWithFolder()
  }

  func path(of id: TrackID) -> Path? { files[id].map { folder / $0.name } }

  /// Nil if nothing of the episode has been asked for.
  func audioFile(of id: TrackID) -> AudioFile? {
    guard let file = files[id] else { return nil }
    var audio = AudioFile(folder / file.name)
    audio.download = downloads[id]?.progress
    if let analysis = file.analysis, let stamp = stamps[file.name] {
      audio.analysed = (stamp, analysis)
    }
    return audio
  }

  func progress(of id: TrackID) -> (bytes: Int, total: Int?)? {
    guard let download = downloads[id], !download.retry.hasFailed else { return nil }
    return files[id].map { ($0.bytes, $0.total) }
  }

  /// Starts or goes on with the episode's download, unless it is all there.
  func want(_ id: TrackID, from address: String) {
    let file = files[id] ?? CachedEpisode()
    files[id] = file
    // Only the order matters, and it must hold even if the date has been set back.
    let latestOther = files.lazy.filter { $0.key != id }.map(\.value.used).max() ?? 0
    files[id]?.used = max(scheduler.secondsSince1970, latestOther &+ 1)
    guard !file.isComplete else {
      if files[id]?.used != file.used { save(id) }
      return analyse(id)
    }
    if let download = downloads[id], !download.retry.allowsNewAttempt(now: scheduler.now) { return }
    // Open sources hold the progress, so a second attempt keeps the same one.
    downloads[id] = Download(
      address: address, progress: downloads[id]?.progress ?? DownloadProgress())
    resume(id)
    timer.fire(after: .seconds(1), repeating: true)
  }

  func discard(_ id: TrackID) {
    downloads[id]?.transfer?.cancel()
    downloads[id] = nil
    guard let file = files[id] else { return }
    files[id] = nil
    stamps[file.name] = nil
    analysedNames.remove(file.name)
    failedAnalyses[id] = nil
    save(id)
    removalWorker.run { [path = folder / file.name] in File.remove(path) }
  }

  /// The folder may have been emptied, left out of a backup, or written further than was recorded.
  private func reconcileWithFolder() {
    let names = Set(files.values.map(\.name))
    for name in (try? Folder.visibleNames(in: folder)) ?? [] where !names.contains(name.text) {
      File.remove(folder / name)
    }
    for (id, file) in files {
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

  // MARK: Downloading

  private func resume(_ id: TrackID) {
    // What is on disk already can be played without its server.
    downloads[id]?.progress.state = .growing(bytes: files[id]?.bytes ?? 0)
    startTransfer(id)
  }

  private func startTransfer(_ id: TrackID) {
    guard let file = files[id], let download = downloads[id],
      downloads.values.count(where: { $0.transfer != nil }) < Self.maxTransfers
    else { return }
    let validators = Validators(entityTag: file.entityTag, lastModified: file.lastModified)
    let record = FileRecord(bytes: file.bytes, total: file.total, validators: validators)
    let limit = min(limits.episodeMegabytes, limits.cacheMegabytes) << 20
    save(id)
    downloads[id]?.transfer = fetcher.startDownload(
      at: download.address, into: folder / file.name, resuming: record, limit: limit
    ) { [self, scheduler, progress = download.progress] event in
      scheduler.post {
        let isCurrent = self.downloads[id]?.progress === progress
        if isCurrent, self.downloads[id]?.transfer != nil { self.handle(event, of: id) }
      }
    }
  }

  private func handle(_ event: FileEvent, of id: TrackID) {
    guard let download = downloads[id] else { return }
    switch event {
    case .progress(let record):
      note(record, of: id)
      download.progress.state = .growing(bytes: record.bytes)
      let fits = evict()
      if !fits {
        fail(id, "the cache is full of episodes that rooms are playing (see --cache-mib)")
      }
    case .finished(let record):
      files[id]?.isComplete = true
      note(record, of: id)
      save(id)
      download.progress.state = .complete
      downloads[id] = nil
      _ = evict()
      analyse(id)
    case .changed where download.retry.mayRestart:
      // A room plays out the old file as far as it goes, and then waits for the new one.
      discard(id)
      want(id, from: download.address)
      downloads[id]?.retry.restarts = download.retry.restarts + 1
    case .changed: fail(id, "its server keeps changing the file")
    case .failed(let error): fail(id, error.reason)
    }
  }

  private func note(_ record: FileRecord, of id: TrackID) {
    guard var file = files[id] else { return }
    let saved = (file.total, file.entityTag, file.lastModified)
    file.bytes = record.bytes
    file.total = record.total
    file.entityTag = record.validators.entityTag
    file.lastModified = record.validators.lastModified
    files[id] = file
    if saved != (file.total, file.entityTag, file.lastModified) { save(id) }
  }

  private func fail(_ id: TrackID, _ reason: String) {
    downloads[id]?.transfer?.cancel()
    downloads[id]?.transfer = nil
    downloads[id]?.retry.noteFailure(now: scheduler.now)
    downloads[id]?.progress.state = .failed(Failure("it cannot be fetched: \(reason)"))
  }

  /// Returns whether what is left fits.
  private func evict() -> Bool {
    let policy = EvictionPolicy(capacityBytes: limits.cacheMegabytes << 20)
    let plan = policy.evictions(from: files) { rooms.tracksInUse }
    for id in plan.episodes { discard(id) }
    return plan.fits
  }

  /// Stops the downloads that no room needs any more, and starts those that are due.
  private func reviewDownloads() {
    let needed = rooms.tracksInUse
    for (id, download) in downloads where !needed.contains(id) {
      download.transfer?.cancel()
      downloads[id] = nil
      if files[id]?.bytes == 0 { discard(id) } else { save(id) }
    }
    for (id, download) in downloads where download.transfer == nil {
      if !download.retry.hasFailed {
        startTransfer(id)
      } else if files[id]?.bytes != 0, download.retry.isRetryDue(now: scheduler.now) {
        downloads[id]?.retry.noteRetry()
        resume(id)
      }
    }
    if downloads.isEmpty { timer.cancel() }
  }

  // MARK: Analysing

  private func analyse(_ id: TrackID) {
    guard let file = files[id], file.analysis == nil, !analysedNames.contains(file.name) else {
      return
    }
    analysedNames.insert(file.name)
    let path = folder / file.name
    analysisWorker.run { [analyser] in
      Result { () throws(Failure) in try analyser.describe(path).track.chapters }
    } then: { [self] described in
      guard files[id]?.name == file.name else { return }
      switch described {
      case .success(let chapters):
        files[id]?.chapters = chapters
        analyseAudio(of: id, named: file.name, ifFailing: .damaged)
      case .failure(let failure) where failure.code != nil:
        noteFailure(failure, of: id, otherwise: .notAudio)
      // A video has no description, and yet its sound plays.
      case .failure: analyseAudio(of: id, named: file.name, ifFailing: .notAudio)
      }
    }
  }

  private func analyseAudio(of id: TrackID, named name: String, ifFailing kind: AnalysisFailure) {
    analysisWorker.run { [analyser, path = folder / name] in
      let result = Result { () throws(Failure) in try analyser.analyse(path) }
      return (result, try? FileStatus(of: path).stamp)
    } then: { [self] result, stamp in
      guard files[id]?.name == name else { return }
      switch result {
      case .success(let (analysis, waveform)):
        files[id]?.analysis = analysis
        stamps[name] = stamp
        store.record(durably: false) { $0.waveforms[id] = waveform }
        save(id)
        rooms.tracksChanged([id])
      case .failure(let failure): noteFailure(failure, of: id, otherwise: kind)
      }
    }
  }

  private func noteFailure(_ failure: Failure, of id: TrackID, otherwise kind: AnalysisFailure) {
    failedAnalyses[id] = failure.code == nil || failure.isMissing ? kind : .passing
    analysisTimer.fire(after: RetryPolicy.failureSpan, repeating: true)
  }

  private func reviewFailedAnalyses() {
    let needed = rooms.tracksInUse
    for (id, failure) in failedAnalyses {
      switch failure {
      case .passing:
        failedAnalyses[id] = nil
        if let name = files[id]?.name { analysedNames.remove(name) }
        // Otherwise it is analysed when a room next wants it.
        if needed.contains(id) { analyse(id) }
      case .notAudio: discard(id)
      case .damaged: if !needed.contains(id) { discard(id) }
      }
    }
    if failedAnalyses.isEmpty { analysisTimer.cancel() }
  }

  private func save(_ id: TrackID) {
    store.record(durably: false) { $0.episodeFiles[id] = .some(files[id]) }
  }
}
