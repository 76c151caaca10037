import Audio
import Core
import Feeds
import Library
import Media
import Posix
import Store
import Transport

/// The catalog, kept in step with the database, the search index and the rooms.
@MainActor
final class MusicLibrary {
  /// Queries wait for one thread. Past this many, more are refused.
  private static let maxQueries = 256

  let folders: MusicFolders
  private(set) var catalog = Catalog()
  private(set) var skips: [Path: Skip]
  /// How many of those have a reason to show.
  private(set) var skippedCount: Int
  /// Rises whenever a known track changes in a way that people can see.
  private(set) var revision = 0
  /// Gets those tracks.
  var onChange: (Set<TrackID>) -> Void = { _ in }
  let analyser: Analyser
  let podcasts: Podcasts

  private let services: Services
  private let index: Confined<LibraryIndex>
  private var queryCount = 0
  private var unpicked = (tracks: [TrackID](), outOf: 0)
  private var openers: WorkerPool

  init(restoring state: SavedState, folders: MusicFolders, podcasts: Podcasts, services: Services)
    throws(Failure)
  {
    self.podcasts = podcasts
    (self.folders, self.services, skips) = (folders, services, state.skips)
    skippedCount = state.skips.values.count { $0.reason != nil }
    index = Confined(LibraryIndex(), to: try Worker())
    openers = try WorkerPool(count: 2)
    analyser = try Analyser(services: services)
    analyser.library = self
    admit(state.tracks)
    podcasts.onChange = { [unowned self] in announce($0) }
    podcasts.cache.onChange = podcasts.onChange
  }

  /// A file's, or an episode's.
  func track(_ id: TrackID) -> Track? { id.isEpisode ? podcasts.track(id) : catalog[id]?.track }

  /// A listed track at random. None comes twice before all have.
  func pick() -> TrackID? {
    guard catalog.listedCount > 0 else { return nil }
    if unpicked.tracks.isEmpty || catalog.listedCount * 10 > unpicked.outOf * 11 {
      unpicked = (catalog.files.filter(\.value.value.isListed).keys.shuffled(), catalog.listedCount)
    }
    while let id = unpicked.tracks.popLast() {
      if catalog[id]?.isListed == true { return id }
    }
    return pick()
  }

  /// A track that this run does not serve fails like a file that has gone.
  func source(of id: TrackID) -> Source {
    if id.isEpisode { return podcasts.cache.source(of: id) }
    guard let file = catalog[id], folders.serves(file) else { return Source(Path("")) }
    var source = Source(file.location)
    source.analysed = file.analysis.map { (file.stamp, $0) }
    return source
  }

  /// Reads a little of the file, so that no playback thread waits for a disk to spin up.
  func prepare(_ id: TrackID, then done: @escaping @MainActor (Failure?) -> Void) {
    guard !id.isEpisode else {
      let failure =
        podcasts.episode(id)?.episode.item.audio == nil ? Failure("it has no audio") : nil
      return services.mailbox.post { done(failure) }
    }
    openers.next().run { [path = source(of: id).path, services] in
      var failure: Failure?
      do throws(Failure) { _ = try File(path).read(4096) } catch { failure = error }
      services.mailbox.post { [failure] in done(failure) }
    }
  }

  func put(_ files: [LibraryFile]) {
    guard !files.isEmpty else { return }
    let changed = files.filter { file in
      catalog[file.track.id].map { $0.track != file.track } ?? false
    }
    let shared = files.map(SharedFile.init)
    services.journal.record(durably: false) {
      for file in shared { $0.tracks[file.value.track.id] = file }
    }
    admit(shared)
    if !changed.isEmpty { announce(Set(changed.map(\.track.id))) }
  }

  func remove(upload id: TrackID) {
    catalog.remove(id)
    analyser.drop(id)
    services.journal.record(durably: true) { $0.tracks[id] = .some(nil) }
  }

  func setSkip(_ skip: Skip?, at location: Path) {
    skippedCount += (skip?.reason == nil ? 0 : 1) - (skips[location]?.reason == nil ? 0 : 1)
    skips[location] = skip
    services.journal.record(durably: false) { $0.skips[location] = .some(skip) }
  }

  /// `work` runs on the index's thread, and `done` back on the loop.
  func query<Value: Sendable>(
    _ work: @escaping @Sendable (inout LibraryIndex) -> Value,
    then done: @escaping @MainActor (Value) -> Void
  ) throws(Refusal) {
    guard queryCount < Self.maxQueries else {
      throw Refusal(.busy, "Too many searches are waiting.", wait: .seconds(1))
    }
    queryCount += 1
    index.run { [self, services] index in
      let value = work(&index)
      services.mailbox.post {
        self.queryCount -= 1
        done(value)
      }
    }
  }

  func prepareIndex() { index.run { $0.prepare() } }

  private func announce(_ changed: Set<TrackID>) {
    revision += 1
    onChange(changed)
  }

  private func admit(_ files: [SharedFile]) {
    for file in files {
      catalog.put(file)
      let isDue = file.value.analysis == nil && file.value.missingSince == nil
      if isDue { analyser.add(file.value.track.id) } else { analyser.drop(file.value.track.id) }
    }
    index.run { $0.update(files) }
  }
}
