package import Core
package import Library
package import Media
package import Posix
package import Rooms
package import Runtime
package import Store

/// The catalog of files, kept in step with the database, the search index and the rooms.
@MainActor
package final class MusicLibrary {
  package let folders: MusicFolders
  package private(set) var catalog = Catalog()
  /// Rises when a listed track comes, goes or gets other tags.
  package private(set) var revision = 0
  package private(set) var stats: LibraryStats
  package private(set) var skips: [Path: Skip]
  /// How many skipped files have a reason to show.
  package private(set) var skippedCount: Int
  /// The folders at which a drive has been found, in this run or an earlier one.
  private(set) var mountPoints: Set<Path>
  /// The playlists that the last scan found in the music folders.
  var playlistFiles: [Path] = []
  package private(set) lazy var analyser = Analyser(
    library: self, lanes: analysisLanes, store: store, scheduler: scheduler, log: log)

  private let rooms: RoomRegistry
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  private let analysisLanes: [Analyser.Lane]
  private let index: Confined<LibraryIndex>
  private let queries = RequestQueue(
    limit: 256, refusal: Refusal(.busy, "Too many searches are waiting.", wait: .seconds(1)))

  /// Each of `analysisHelpers` analyses one file at a time.
  package init(
    restoring state: SavedState, folders: MusicFolders, analysisHelpers: [Helper],
    rooms: RoomRegistry, store: WriteBehindStore, scheduler: any Scheduler, log: any Log
  ) throws(Failure) {
    self.folders = folders
    self.rooms = rooms
    self.store = store
    self.scheduler = scheduler
    self.log = log
    stats = state.stats
    skips = state.skips
    mountPoints = state.mountPoints
    skippedCount = state.skips.values.count { $0.reason != nil }
    index = Confined(LibraryIndex(), to: try scheduler.makeWorker())
    analysisLanes = try analysisHelpers.map { helper throws(Failure) in
      (try scheduler.makeWorker(isBackground: true), helper)
    }
    add(state.tracks.map(folders.hidingIfUnserved))
  }

  /// `work` runs on the index's thread, and `finish` on the main loop.
  package func query<Value: Sendable>(
    for requester: Requester, _ work: @escaping @Sendable (inout LibraryIndex) -> Value,
    then finish: @escaping @MainActor (Result<Value, Refusal>) -> Void
  ) {
    queries.submit(for: requester, { [index] done in index.run(work, then: done) }, then: finish)
  }

  /// Adds files, or replaces those with the same ids.
  func put(_ files: [LibraryFile]) {
    guard !files.isEmpty else { return }
    let changed = files.filter { file in
      catalog[file.track.id].map { $0.track != file.track } ?? false
    }
    let shared = files.map(SharedFile.init)
    store.record(durably: false) {
      for file in shared { $0.tracks[file.value.track.id] = file }
    }
    add(shared)
    if !changed.isEmpty { rooms.tracksChanged(Set(changed.map(\.track.id))) }
  }

  func changeStats(
    of tracks: [TrackID], durably: Bool = false, _ change: (TrackID, inout TrackStats) -> Void
  ) {
    guard !tracks.isEmpty else { return }
    for id in tracks { change(id, &stats[id]) }
    store.record(durably: durably) {
      for id in tracks { $0.stats[id] = stats[id] }
    }
  }

  func countPlay(of track: TrackID) {
    guard catalog[track]?.isListed == true else { return }
    changeStats(of: [track]) { _, stats in
      stats.plays &+= 1
      stats.lastPlayed = scheduler.secondsSince1970
    }
  }

  package func setFavourite(_ isFavourite: Bool, _ subject: Favourite) throws(Refusal) {
    switch subject {
    case .track(let id):
      guard catalog[id]?.isListed == true else { throw Refusal(unknown: id) }
      changeStats(of: [id], durably: true) { $1.isFavourite = isFavourite }
    case .album(let id):
      let tracks = catalog.tracks(ofAlbum: id).filter(\.isListed).map(\.track.id)
      guard !tracks.isEmpty else {
        throw Refusal(.notFound, "The library has no album \(id.quoted).")
      }
      changeStats(of: tracks, durably: true) { $1.isOnFavouriteAlbum = isFavourite }
    }
  }

  func remove(upload id: TrackID) {
    catalog.remove(id)
    analyser.drop(id)
    store.record(durably: true) { $0.tracks[id] = .some(nil) }
  }

  func setSkip(_ skip: Skip?, at location: Path) {
    if skips[location]?.reason != nil { skippedCount -= 1 }
    if skip?.reason != nil { skippedCount += 1 }
    skips[location] = skip
    store.record(durably: false) { $0.skips[location] = .some(skip) }
  }

  /// Takes the mount points that a scan has found. An earlier one is forgotten only when tracks turn
  /// up in it without a drive.
  func noteMountPoints(_ found: Set<Path>) {
    let away = mountPoints.subtracting(found).filter { folder in
      !catalog.files.values.contains { $0.value.isListed && $0.value.location.isInside(folder) }
    }
    guard found.union(away) != mountPoints else { return }
    mountPoints = found.union(away)
    store.record(durably: false) { $0.mountPoints = mountPoints }
  }

  func prepareIndex() { index.run { $0.prepare() } }

  private func add(_ files: [SharedFile]) {
    for file in files {
      let old = catalog[file.value.track.id].flatMap { $0.isListed ? $0 : nil }
      let isSame = old.map { file.value.isListed && $0.isIndexedLike(file.value) }
      if !(isSame ?? !file.value.isListed) { revision += 1 }
      catalog.put(file)
      let isDue = file.value.analysis?.audioHash == nil && file.value.missingSince == nil
      if isDue { analyser.add(file.value.track.id) } else { analyser.drop(file.value.track.id) }
    }
    index.run { $0.update(files) }
  }
}
