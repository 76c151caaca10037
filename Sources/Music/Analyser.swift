package import Core
import Library
import Media
import Posix
import Runtime
import Store

/// Has each track analysed once, in helper processes at the lowest priority.
@MainActor
package final class Analyser {
  /// A helper, and the thread that waits for it.
  typealias Lane = (worker: Worker, helper: Helper)
  private typealias Findings = (analysis: Analysis, waveform: [UInt8])

  private static let progressInterval = TimeSpan.seconds(60)

  /// While a scan has the disk, only what is about to be heard is analysed.
  var yieldsToScan = true {
    didSet {
      if !yieldsToScan {
        for id in postponed { queue.add(id) }
        postponed = []
      }
      startSoon()
    }
  }

  private unowned let library: MusicLibrary
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  private var queue = AnalysisQueue()
  private var idleLanes: [Lane]
  private var inProgress: Set<TrackID> = []
  /// Files that have changed, have gone or are unreadable for now. They wait for the next scan.
  private var postponed: Set<TrackID> = []
  private var isStartDue = false
  private var lastReport = ServerInstant.origin
  private var hasReported = false
  private lazy var timer = scheduler.makeTimer { [unowned self] in startWork() }

  init(
    library: MusicLibrary, lanes: [Lane], store: WriteBehindStore, scheduler: any Scheduler,
    log: any Log
  ) {
    self.library = library
    idleLanes = lanes
    self.store = store
    self.scheduler = scheduler
    self.log = log
  }

  package var pending: Int { queue.count }

  package func prioritiseUrgently(_ ids: [TrackID]) {
    queue.prioritiseUrgently(ids)
    startSoon()
  }

  package func prioritise(_ ids: [TrackID]) { queue.prioritise(ids) }

  func add(_ id: TrackID) {
    queue.add(id)
    startSoon()
  }

  func drop(_ id: TrackID) {
    queue.remove(id)
    postponed.remove(id)
  }

  /// Work starts on a later turn, so that whoever added tracks can first say which are urgent.
  private func startSoon() {
    guard !idleLanes.isEmpty, queue.count > 0, !isStartDue else { return }
    isStartDue = true
    timer.fire(after: .zero)
  }

  private func startWork() {
    isStartDue = false
    // While nothing can be saved, waveforms would pile up in memory.
    guard !store.isFailing else { return timer.fire(after: .seconds(5)) }
    while let lane = idleLanes.last, let id = queue.next(onlyUrgent: yieldsToScan) {
      guard let file = library.catalog[id], !inProgress.contains(id) else { continue }
      inProgress.insert(id)
      idleLanes.removeLast()
      let index = library.catalog.seekIndex(for: file) ?? SeekIndex()
      lane.worker.run {
        let result = Result { () throws(Failure) in
          try lane.helper.analyse(file.location, range: file.range, index: index)
        }
        // The helper has just read the file, so this mostly comes from the page cache.
        let isDigestDue = file.owner == nil && file.section == nil && (try? result.get()) != nil
        let digest = isDigestDue ? LibraryFile.digest(of: file.location, stamp: file.stamp) : nil
        return (result, digest, try? FileStatus(of: file.location))
      } then: { [self] result, digest, status in
        idleLanes.append(lane)
        finish(file, result, digest: digest, status: status)
        reportProgress()
        startWork()
      }
    }
  }

  /// `status` is the file's just after it was read.
  private func finish(
    _ read: LibraryFile, _ result: Result<Findings, Failure>,
    digest: String?, status: FileStatus?
  ) {
    let id = read.track.id
    inProgress.remove(id)
    queue.remove(id)
    guard var file = library.catalog[id], file.missingSince == nil else { return }
    guard file.location == read.location, file.stamp == read.stamp, file.range == read.range else {
      return queue.add(id)
    }
    guard let status, status.stamp == file.stamp else {
      postponed.insert(id)
      return
    }
    switch result.flatMap({ Self.checkingCost(of: $0, for: file) }) {
    case .success(let (analysis, waveform)):
      file.adopt(analysis)
      file.digest = digest
      store.record(durably: false) { $0.waveforms[id] = waveform }
    case .failure(let failure) where failure.code != nil:
      postponed.insert(id)
      return
    case .failure(let failure):
      file.missingSince = scheduler.secondsSince1970
      let subject =
        file.section == nil ? "" : "its track \(file.track.title.quoted) is left out, as "
      let reason = subject + failure.reason
      log.write(.warning, "file_skipped", "Skipped \(file.track.path.quoted): \(reason).")
      let skip = Skip(name: file.track.path, reason: reason, rejectedAt: status.touched)
      // One track of a cue sheet does not cost the others.
      let key = file.section == nil ? file.location : file.location.cueProblemKey
      if file.owner == nil { library.setSkip(skip, at: key) }
    }
    library.put([file])
  }

  /// An upload was let in at the length that its header claimed. If that was wrong, its waveform may
  /// cost only a little more: a tenth of the file is enough for any audio of 4 kbit/s or over.
  private static func checkingCost(of found: Findings, for file: LibraryFile)
    -> Result<Findings, Failure>
  {
    let isAffordable = found.waveform.count <= file.waveformBytes + file.stamp.size / 10 + 1
    return file.owner == nil || isAffordable
      ? .success(found) : .failure(Failure("it is far longer than its header says"))
  }

  private func reportProgress() {
    if pending == 0, hasReported {
      hasReported = false
      log.write(.info, "analysis_finished", "All tracks are analysed.")
    } else if pending > 10, scheduler.now - lastReport > Self.progressInterval {
      lastReport = scheduler.now
      hasReported = true
      log.write(
        .info, "analysis_progress", "Analysing loudness in the background: \(pending) tracks to go."
      )
    }
  }
}
