package import Core
import Demo
import Library
package import Media
package import Posix
package import Runtime

/// Scans the music folders: at the start, when they change, and now and then in case they did.
@MainActor
package final class Scans {
  /// Findings come back this often, so that music starts early and the loop gets small batches.
  nonisolated private static let batch = (span: TimeSpan.milliseconds(100), scanChanges: 250)
  private static let watchInterval = TimeSpan.milliseconds(500)
  /// A copy in progress makes changes all the time. A scan waits for a lull, but only this long.
  private static let maxSettling = TimeSpan.seconds(10)
  private static let progressInterval = TimeSpan.seconds(3)
  /// Skipped files beyond this many are only counted in the terminal. The page lists them all.
  private static let maxSkipLines = 20

  package private(set) var isScanning = true
  /// The files met by the scan that is running, or else by the last one.
  package private(set) var filesSeen = 0

  private let library: MusicLibrary
  private let trackLimit: Int
  private let period: TimeSpan?
  private let helper: Helper
  nonisolated private let scheduler: any Scheduler
  private let log: any Log
  private let onNewTracks: ([TrackID]) -> Void
  private let worker: Worker
  private let watch = FolderWatch()
  private var folderIdentities: Set<FileStatus.Identity> = []
  private var changedSince: ServerInstant?
  private var lastEnd: ServerInstant?
  private var lastReport = ServerInstant.origin
  private var tally = (added: 0, missing: 0, skipped: 0)
  private var isChecking = false
  private var retriesSkips = false
  private var newSplitFiles: Set<TrackID> = []
  private var areAlbumsStale = false
  private lazy var timer = scheduler.makeTimer { [unowned self] in checkForChanges() }

  /// `onNewTracks` gets each batch of tracks that were never seen before, in order.
  package init(
    of library: MusicLibrary, everyMinutes minutes: Int, trackLimit: Int, helper: Helper,
    scheduler: any Scheduler, log: any Log, onNewTracks: @escaping ([TrackID]) -> Void
  ) throws(Failure) {
    self.library = library
    self.trackLimit = trackLimit
    self.helper = helper
    self.scheduler = scheduler
    self.log = log
    self.onNewTracks = onNewTracks
    period = minutes > 0 ? .seconds(60 * minutes) : nil
    worker = try scheduler.makeWorker(isBackground: true)
  }

  package func start() {
    scan()
    timer.fire(after: Self.watchInterval, repeating: true)
  }

  /// Scans now, or after the scan that is running, and tries the skipped files again.
  package func request() {
    retriesSkips = true
    if !isScanning { scan() }
  }

  private func checkForChanges() {
    guard !isScanning, !isChecking else { return }
    isChecking = true
    worker.run { [watch, drives] in
      (watch.takeChanges(), Self.identities(of: drives))
    } then: { [self] hasEvents, identities in
      isChecking = false
      let hasChanges = hasEvents || identities != folderIdentities
      folderIdentities = identities
      scanIfDue(hasChanges: hasChanges)
    }
  }

  private func scanIfDue(hasChanges: Bool) {
    let now = scheduler.now
    if hasChanges, changedSince == nil { changedSince = now }
    let hasSettled = changedSince.map { !hasChanges || now - $0 > Self.maxSettling } ?? false
    let isDue = period.map { now - (lastEnd ?? now) > $0 } ?? false
    if !isScanning, hasSettled || isDue { scan() }
  }

  private func scan() {
    isScanning = true
    filesSeen = 0
    changedSince = nil
    lastReport = scheduler.now
    tally = (0, 0, 0)
    newSplitFiles = []
    library.analyser.yieldsToScan = true
    let retries = retriesSkips
    retriesSkips = false
    let folders = library.folders
    worker.run {
      [self, helper, watch, trackLimit, drives, catalog = library.catalog, skips = library.skips] in
      let identitiesBefore = Self.identities(of: drives)
      var scanner = Scanner(
        folders: folders.paths, catalog: catalog,
        skips: retries ? skips.mapValues(\.forRetry) : skips, limit: trackLimit,
        now: scheduler.secondsSince1970, describe: helper.describe)
      walk(folders, with: &scanner, watch: watch)
      // The demo folder is made during its walk.
      let identities = folders.isDemo ? Self.identities(of: drives) : identitiesBefore
      return (scanner.playlists, scanner.mountPoints, identities)
    } then: { [self] playlists, mountPoints, identities in
      library.noteMountPoints(mountPoints)
      library.playlistFiles = playlists
      folderIdentities = identities
      groupAlbums()
    }
  }

  private func groupAlbums() {
    // The last run may have ended in the middle of a scan, so the first one checks too. Nobody waits for that.
    let isAwaited = exchange(&areAlbumsStale, with: false)
    if isAwaited || lastEnd == nil {
      worker.run { [self, catalog = library.catalog, filesSeen] in
        deliver(AlbumGrouping.changes(in: catalog), filesSeen: filesSeen)
      } then: { [self] in
        if isAwaited { finish() }
      }
    }
    if !isAwaited { finish() }
  }

  /// Runs on the worker.
  nonisolated private func walk(
    _ folders: MusicFolders, with scanner: inout Scanner, watch: FolderWatch
  ) {
    var walk = FolderWalk(excluding: folders.isDemo ? [] : folders.excluded)
    var nextDelivery = ServerInstant.origin
    func visit(_ stop: FolderWalk.WalkEntry, in folder: Path) {
      if case .folder(let path) = stop { watch.add(path) }
      scanner.process(stop, in: folder)
      guard scheduler.now >= nextDelivery || scanner.scanChanges.count >= Self.batch.scanChanges
      else {
        return
      }
      nextDelivery = scheduler.now + Self.batch.span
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
    scanner.finish()
    deliver(&scanner)
  }

  nonisolated private func deliver(_ scanner: inout Scanner) {
    deliver(exchange(&scanner.scanChanges, with: []), filesSeen: scanner.filesSeen)
  }

  /// Waits for the loop to take each batch, so that a drive's worth of findings cannot hold it up.
  nonisolated private func deliver(_ scanChanges: [ScanChange], filesSeen seen: Int) {
    for start in stride(from: 0, to: max(scanChanges.count, 1), by: Self.batch.scanChanges) {
      let part = Array(scanChanges[start...].prefix(Self.batch.scanChanges))
      let taken = Semaphore()
      scheduler.post {
        self.adopt(part, filesSeen: seen)
        taken.signal()
      }
      taken.wait()
    }
  }

  private var drives: [Path] { library.folders.paths + library.mountPoints }

  /// A watch reports nothing when a drive is mounted, but the folder then has another identity.
  nonisolated private static func identities(of folders: [Path]) -> Set<FileStatus.Identity> {
    Set(folders.compactMap { try? FileStatus(of: $0).identity })
  }

  private func adopt(_ scanChanges: [ScanChange], filesSeen: Int) {
    self.filesSeen = filesSeen
    var files: [LibraryFile] = []
    for change in scanChanges {
      switch change {
      case .file(let file):
        files.append(library.catalog.withKnownAnalysis(file))
        areAlbumsStale = true
      case .album(let id, let album, let disc):
        guard var file = library.catalog[id], file.isListed else { break }
        file.track.albumID = album
        file.track.disc = disc
        files.append(file)
      case .skip(let location, let skip):
        library.setSkip(skip, at: location)
        guard let skip, let reason = skip.reason else { break }
        tally.skipped += 1
        if tally.skipped <= Self.maxSkipLines {
          log.write(.warning, "file_skipped", "Skipped \(skip.name.quoted): \(reason).")
        }
      }
    }
    let unknown = files.filter { library.catalog[$0.track.id] == nil }
    newSplitFiles.formUnion(unknown.filter(\.isSplit).map(\.track.id))
    // A known file that is split now brings no new music.
    let new = unknown.filter {
      $0.isListed && $0.section.map { newSplitFiles.contains($0.whole) } != false
    }
    .map(\.track.id)
    tally.added += new.count
    tally.missing += files.count(where: \.track.isMissing)
    library.put(files)
    noteAdded(unknown.filter(\.isListed).map(\.track.id), ofWhichNew: Set(new))
    if !new.isEmpty { onNewTracks(new) }
    guard scheduler.now - lastReport >= Self.progressInterval else { return }
    lastReport = scheduler.now
    if lastEnd == nil || tally.added > 0 {
      log.write(
        .info, "scan_progress", "Scanning: \(filesSeen) files so far, \(tally.added) new tracks.")
    }
  }

  /// A new track counts as added now. All of a first scan would then tie, so there, and for a known
  /// file that is split, the date is when the file came onto its drive.
  private func noteAdded(_ tracks: [TrackID], ofWhichNew new: Set<TrackID>) {
    let isFirstScan = lastEnd == nil && library.catalog.listedCount <= tally.added
    let today = scheduler.secondsSince1970
    library.changeStats(of: tracks) { [library] id, stats in
      let arrived = min((library.catalog[id]?.touched ?? 0) / 1_000_000_000, today)
      stats.added = new.contains(id) && !isFirstScan ? today : arrived
    }
  }

  private func finish() {
    let isFirst = lastEnd == nil
    lastEnd = scheduler.now
    isScanning = false
    library.prepareIndex()
    library.analyser.yieldsToScan = false
    if isFirst || tally != (0, 0, 0) {
      let count = library.catalog.listedCount
      let found = count == 0 ? "nothing to play" : count.of("track")
      let skipped = library.skippedCount
      let notes = [(tally.added, "new"), (tally.missing, "gone missing"), (skipped, "skipped")]
        .filter { $0.0 > 0 }.map { "\($0) \($1)" }.joined(separator: ", ")
      log.write(.info, "scan_finished", "Found \(found)\(notes.isEmpty ? "" : " (\(notes))").")
    }
    if retriesSkips { scan() }
  }
}

extension Skip {
  /// The same, but a scan will read the file again.
  fileprivate var forRetry: Skip {
    reason == nil ? self : Skip(name: name, reason: reason, rejectedAt: nil)
  }
}
