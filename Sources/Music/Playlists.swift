package import Core
import Crypto
package import Library
import Posix
package import Runtime
package import Store

/// The playlists that people saved or imported, and those that lie in the music folders.
@MainActor
package final class Playlists {
  package typealias Handler = @MainActor (Result<(Playlist, [Resolution.Miss]), Refusal>) -> Void

  /// An import holds megabytes while it waits.
  private let imports = RequestQueue(
    limit: 8, refusal: Refusal(.busy, "Too many playlists are being read.", wait: .seconds(1)))
  private let fileReads = RequestQueue(
    limit: 64, refusal: Refusal(.busy, "Too many playlists are being read.", wait: .seconds(1)))
  /// Files are read apart from the index, which a drive that stalls would hold up.
  private let reader: Worker
  private var saved: [String: Playlist]
  private var foundCache: (files: [Path], byID: [String: Path], ids: [String]) = ([], [:], [])
  private let library: MusicLibrary
  private let limits: Limits
  private let store: WriteBehindStore

  package init(
    restoring playlists: [Playlist], limits: Limits, library: MusicLibrary, store: WriteBehindStore,
    scheduler: any Scheduler
  ) {
    reader = scheduler.makePooledWorker()
    saved = Dictionary(playlists.map { ($0.id, $0) }) { first, _ in first }
    self.limits = limits
    self.library = library
    self.store = store
  }

  /// Saved playlists come first. A file is read only when it is opened, so it has no count here.
  package func listing(_ page: Page) -> (
    total: Int, page: [(id: String, name: String, count: Int?)]
  ) {
    let order = saved.values.map { ($0.name.lowercased(), $0.id) }.sorted(by: <)
    let byID = found.byID
    let ids = order.map(\.1) + found.ids
    return (
      ids.count,
      page.of(ids).map {
        ($0, saved[$0]?.name ?? byID[$0].map(Self.name) ?? "", saved[$0]?.tracks.count)
      }
    )
  }

  package func open(_ id: String, for requester: Requester, then handler: @escaping Handler)
    throws(Refusal)
  {
    if let playlist = saved[id] { return handler(.success((playlist, []))) }
    guard let path = found.byID[id] else { throw Self.unknown }
    let limit = limits.playlistMegabytes << 20
    fileReads.submit(for: requester) { [self] (done: @escaping Handler) in
      reader.run {
        Result { () throws(Failure) in try File(path).contents(limit: limit) }
      } then: { [self] read in
        switch read {
        case .success(let bytes):
          // Later reads wait for this one, so it must not wait behind guests' searches.
          let requester = Requester(isGuest: false, name: "playlist files")
          resolve(
            bytes, id: id, name: Self.name(path), owner: nil, base: path.parent?.text,
            for: requester, then: done)
        case .failure(let failure):
          done(
            .failure(Refusal(.invalidPlaylist, "The playlist cannot be read: \(failure.reason).")))
        }
      }
    } then: {
      handler($0.flatMap(\.self))
    }
  }

  package func `import`(
    _ bytes: [UInt8], name: String?, owner: RoomID?, for requester: Requester,
    then handler: @escaping Handler
  ) {
    imports.submit(for: requester) { [self] (done: @escaping Handler) in
      resolve(
        bytes, id: Self.newID(), name: name, owner: owner, base: nil, for: requester, then: done)
    } then: { [self] result in
      handler(
        Result { () throws(Refusal) in
          let (playlist, misses) = try result.get().get()
          return (try keep(playlist), misses)
        })
    }
  }

  package func create(named name: String, owner: RoomID, tracks: [TrackID]) throws(Refusal)
    -> Playlist
  {
    try keep(Playlist(id: Self.newID(), name: name, owner: owner, tracks: tracks))
  }

  /// `rooms` are those that the caller is a DJ of, or nil for the admin.
  package func delete(_ id: String, rooms: [RoomID]?) throws(Refusal) {
    guard let playlist = saved[id] else {
      guard found.byID[id] != nil else { throw Self.unknown }
      throw Refusal(
        .forbidden, "That playlist is a file in a music folder, which Tutti never changes.")
    }
    guard rooms?.contains(where: { $0 == playlist.owner }) ?? true else {
      throw Refusal(.forbidden, "Only the admin, or a DJ of the room that made it, may delete it.")
    }
    saved[id] = nil
    store.record(durably: true) { $0.playlists[id] = .some(nil) }
  }

  private static let unknown = Refusal(.unknownPlaylist, "There is no such playlist.")

  private static func newID() -> String { Secret.text(length: 12) }

  private static func name(_ file: Path) -> String {
    file.stemAndExtension.stem.plainLine(limit: String.maxNameLength)
  }

  private var found: (files: [Path], byID: [String: Path], ids: [String]) {
    if foundCache.files != library.playlistFiles {
      let files = library.playlistFiles
      let ids = files.map { Digest(of: $0.bytes).shortText }
      foundCache = (files, Dictionary(zip(ids, files)) { first, _ in first }, ids)
    }
    return foundCache
  }

  private func keep(_ playlist: Playlist) throws(Refusal) -> Playlist {
    guard saved.count < limits.playlists else {
      throw Refusal(
        .tooManyPlaylists,
        "The server keeps \(limits.playlists) playlists. Delete one first.")
    }
    saved[playlist.id] = playlist
    store.record(durably: true) { $0.playlists[playlist.id] = playlist }
    return playlist
  }

  private func resolve(
    _ bytes: [UInt8], id: String, name: String?, owner: RoomID?, base: String?,
    for requester: Requester, then handler: @escaping Handler
  ) {
    let limit = limits.queueEntries
    library.query(for: requester) { index in
      Result { () throws(Refusal) in
        let file = try PlaylistFile(bytes, entryLimit: limit)
        let found = index.resolve(file, base: base)
        let name = name ?? file.name ?? "Playlist"
        return (Playlist(id: id, name: name, owner: owner, tracks: found.tracks), found.misses)
      }
    } then: {
      handler($0.flatMap(\.self))
    }
  }
}
