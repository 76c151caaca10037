import Core
import Demo
import Library
import Media
import Posix
import Transport

/// Scans the music folders: at the start, when they change, and now and then in case they did.
@MainActor
final class Scans {
  /// Findings come back this often, so that music starts early and the loop gets small batches.
  nonisolated private static let batch = (span: TimeSpan.milliseconds(100), findings: 250)
  private static let watchInterval = TimeSpan.milliseconds(500)
  /// A copy in progress makes changes all the time. A scan waits for a lull, but only so long.
  private static let maxSettling = TimeSpan.seconds(10)
  private static let progressInterval = TimeSpan.seconds(3)
  /// More skipped files than this are counted in the terminal, and listed only on the page.
  private static let maxSkipLines = 20

  private(set) var isScanning = true
  /// By the scan that is running, or else by the last one.
  private(set) var filesSeen = 0
  private(set) var playlistFiles: [Path] = []

  private let library: MusicLibrary
  private let services: Services
  private let worker: Worker
  private let helper: Helper
  private let watch = FolderWatch()
  private let period: TimeSpan?
  private var onNewTracks: ([TrackID]) -> Void = { _ in }
  private var folderStates: [FileStatus.Identity?] = []
  private var changedSince: ServerInstant?
  private var lastEnd: ServerInstant?
  private var lastReport = ServerInstant.origin
  private var tally = (added: 0, missing: 0, skipped: 0)
  private var isLooking = false
  private var retriesSkips = false
  private lazy var timer = Timer { [unowned self] in look() }

  init(of library: MusicLibrary, everyMinutes minutes: Int, services: Services) throws(Failure) {
    (self.library, self.services) = (library, services)
    (worker, helper) = (try Worker(isBackground: true), services.helper(.scanning))
    period = minutes > 0 ? .seconds(60 * minutes) : nil
  }

  /// `onNewTracks` gets each batch of tracks that were never seen before, in order.
  func start(onNewTracks: @escaping ([TrackID]) -> Void) {
    self.onNewTracks = onNewTracks
    scan()
    timer.fire(after: Self.watchInterval, repeating: true)
  }

  /// Also tries the skipped files again.
  func request() {
    retriesSkips = true
    if !isScanning { scan() }
  }

  private func look() {
    guard !isScanning, !exchange(&isLooking, with: true) else { return }
    worker.run { [self, watch, services, folders = library.folders] in
      let (hasEvents, states) = (watch.takeChanges(), Self.states(of: folders))
      services.mailbox.post {
        self.isLooking = false
        self.noticed(changes: hasEvents || states != exchange(&self.folderStates, with: states))
      }
    }
  }

  private func noticed(changes: Bool) {
    let now = EventLoop.now
    if changes, changedSince == nil { changedSince = now }
    let hasSettled = changedSince.map { !changes || now - $0 > Self.maxSettling } ?? false
    let isDue = period.map { now - (lastEnd ?? now) > $0 } ?? false
    if !isScanning, hasSettled || isDue { scan() }
  }

  private func scan() {
    (isScanning, filesSeen, changedSince, lastReport) = (true, 0, nil, EventLoop.now)
    tally = (0, 0, 0)
    library.analyser.yieldsToScan = true
    let retries = exchange(&retriesSkips, with: false)
    worker.run {
      [
        self, services, helper, watch, folders = library.folders, catalog = library.catalog,
        skips = library.skips
      ] in
      let states = Self.states(of: folders)
      let earlier = retries ? skips.mapValues(\.doubted) : skips
      var scanner = Scanner(
        folders: folders.paths, catalog: catalog, skips: earlier, limit: services.limits.tracks,
        describe: helper.describe)
      var walk = FolderWalk(excluding: folders.isDemo ? [] : folders.excluded)
      var nextDelivery = ServerInstant.origin
      func visit(_ stop: FolderWalk.Stop, in folder: Path) {
        if case .folder(let path) = stop { watch.add(path) }
        scanner.meet(stop, in: folder)
        guard EventLoop.now >= nextDelivery || scanner.findings.count >= Self.batch.findings else {
          return
        }
        nextDelivery = EventLoop.now + Self.batch.span
        deliver(&scanner)
      }
      if folders.isDemo {
        do throws(Failure) {
          try DemoAlbum.write(to: folders.demo) { name in
            walk.walk(folders.demo, from: name) { visit($0, in: folders.demo) }
          }
        } catch {
          visit(.unreadable(name: Path(""), error), in: folders.demo)
        }
      } else {
        for folder in folders.paths { walk.walk(folder) { visit($0, in: folder) } }
      }
      scanner.finish(now: Process.secondsSince1970)
      deliver(&scanner)
      services.mailbox.post { [playlists = scanner.playlists] in
        (self.playlistFiles, self.folderStates) = (
          playlists, folders.isDemo ? Self.states(of: folders) : states
        )
        self.finish()
      }
    }
  }

  /// Waits for the loop to take each batch, so that a drive's worth of findings cannot hold it up.
  nonisolated private func deliver(_ scanner: inout Scanner) {
    let (findings, seen) = (exchange(&scanner.findings, with: []), scanner.filesSeen)
    for start in stride(from: 0, to: max(findings.count, 1), by: Self.batch.findings) {
      let (part, taken) = (Array(findings[start...].prefix(Self.batch.findings)), Semaphore())
      services.mailbox.post {
        self.adopt(part, filesSeen: seen)
        taken.signal()
      }
      taken.wait()
    }
  }

  /// A drive that is mounted, or comes back, tells no watch. But its folder is then another.
  nonisolated private static func states(of folders: MusicFolders) -> [FileStatus.Identity?] {
    folders.paths.map { try? FileStatus(of: $0).identity }
  }

  private func adopt(_ findings: [Finding], filesSeen: Int) {
    self.filesSeen = filesSeen
    var files: [LibraryFile] = []
    for finding in findings {
      switch finding {
      case .file(let file): files.append(library.catalog.completing(file))
      case .skip(let location, let skip):
        library.setSkip(skip, at: location)
        guard let skip, let reason = skip.reason else { break }
        tally.skipped += 1
        if tally.skipped <= Self.maxSkipLines {
          services.log.write(.warning, "file_skipped", "Skipped \(skip.name.quoted): \(reason).")
        }
      }
    }
    let new = files.map(\.track.id).filter { library.catalog[$0] == nil }
    tally.added += new.count
    tally.missing += files.count(where: \.track.isMissing)
    library.put(files)
    if !new.isEmpty { onNewTracks(new) }
    guard EventLoop.now - lastReport >= Self.progressInterval else { return }
    lastReport = EventLoop.now
    if lastEnd == nil || tally.added > 0 {
      services.log.write(
        .info, "scan_progress", "Scanning: \(filesSeen) files so far, \(tally.added) new tracks.")
    }
  }

  private func finish() {
    let isFirst = exchange(&lastEnd, with: EventLoop.now) == nil
    isScanning = false
    library.prepareIndex()
    library.analyser.yieldsToScan = false
    if isFirst || tally != (0, 0, 0) {
      let count = library.catalog.listedCount
      let found = count == 0 ? "nothing to play" : count.of("track")
      let skipped = library.skippedCount
      let notes = [(tally.added, "new"), (tally.missing, "gone missing"), (skipped, "skipped")]
        .filter { $0.0 > 0 }.map { "\($0) \($1)" }.joined(separator: ", ")
      services.log.write(
        .info, "scan_finished", "Found \(found)\(notes.isEmpty ? "" : " (\(notes))").")
    }
    if retriesSkips { scan() }
  }
}

extension Skip {
  fileprivate var doubted: Skip {
    reason == nil ? self : Skip(name: name, reason: reason, verdictOn: nil)
  }
}
