import Core
import Library
import Media
import Posix
import Store
import Transport

/// Has each track analysed once, in helper processes at the lowest priority.
@MainActor
final class Analyser {
  private typealias Lane = (worker: Worker, helper: Helper)

  private static let progressInterval = TimeSpan.seconds(60)

  weak var library: MusicLibrary?
  /// While a scan has the disk, only what is about to be heard is analysed.
  var yieldsToScan = true {
    didSet {
      if !yieldsToScan { for id in exchange(&postponed, with: []) { queue.add(id) } }
      wake()
    }
  }

  private let services: Services
  private var queue = AnalysisQueue()
  private var idle: [Lane]
  private var inProgress: Set<TrackID> = []
  /// Changed, gone or unreadable for now. They are tried again after the next scan.
  private var postponed: Set<TrackID> = []
  private var isWakeDue = false
  private var lastReport = ServerInstant.origin
  private var hasReported = false
  private lazy var timer = Timer { [unowned self] in startWork() }

  init(services: Services) throws(Failure) {
    self.services = services
    idle = try (0..<min(max(Process.processorCount / 2, 1), 4)).map { _ throws(Failure) in
      (try Worker(isBackground: true), services.helper(.analysis))
    }
  }

  var pending: Int { queue.count }

  func add(_ id: TrackID) {
    queue.add(id)
    wake()
  }

  func drop(_ id: TrackID) {
    queue.remove(id)
    postponed.remove(id)
  }

  func favour(_ ids: some Sequence<TrackID>) { queue.favour(ids) }

  func hurry(_ ids: [TrackID]) {
    queue.hurry(ids)
    wake()
  }

  /// On a later turn, so that whoever added tracks can first say which are urgent.
  private func wake() {
    guard !idle.isEmpty, queue.count > 0, !exchange(&isWakeDue, with: true) else { return }
    timer.fire(after: .zero)
  }

  private func startWork() {
    isWakeDue = false
    // Waveforms would pile up in memory.
    guard !services.journal.isFailing else { return timer.fire(after: .seconds(5)) }
    while let lane = idle.last, let id = queue.next(onlyUrgent: yieldsToScan) {
      guard let file = library?.catalog[id], inProgress.insert(id).inserted else { continue }
      idle.removeLast()
      lane.worker.run { [self, services] in
        let result = Result { () throws(Failure) in try lane.helper.analyse(file.location) }
        let status = try? FileStatus(of: file.location)
        services.mailbox.post {
          self.idle.append(lane)
          self.finish(file, result, status: status)
          self.reportProgress()
          self.startWork()
        }
      }
    }
  }

  private func finish(
    _ read: LibraryFile, _ result: Result<(analysis: Analysis, waveform: [UInt8]), Failure>,
    status: FileStatus?
  ) {
    let id = read.track.id
    inProgress.remove(id)
    queue.remove(id)
    guard let library, var file = library.catalog[id], file.missingSince == nil else { return }
    guard file.location == read.location, file.stamp == read.stamp else { return queue.add(id) }
    guard let status, status.stamp == file.stamp else {
      postponed.insert(id)
      return
    }
    switch result {
    case .success(let (analysis, waveform)):
      file.adopt(analysis)
      services.journal.record(durably: false) { $0.waveforms[id] = waveform }
    case .failure(let failure) where failure.code != nil:
      postponed.insert(id)
      return
    case .failure(let failure):
      file.missingSince = Process.secondsSince1970
      services.log.write(
        .warning, "file_skipped", "Skipped \(file.track.path.quoted): \(failure.reason).")
      let skip = Skip(name: file.track.path, reason: failure.reason, verdictOn: status.touched)
      if file.owner == nil { library.setSkip(skip, at: file.location) }
    }
    library.put([file])
  }

  private func reportProgress() {
    if pending == 0 {
      if exchange(&hasReported, with: false) {
        services.log.write(.info, "analysis_finished", "All tracks are analysed.")
      }
    } else if pending > 10, EventLoop.now - lastReport > Self.progressInterval {
      (lastReport, hasReported) = (EventLoop.now, true)
      services.log.write(
        .info, "analysis_progress", "Analysing loudness in the background: \(pending) tracks to go."
      )
    }
  }
}
