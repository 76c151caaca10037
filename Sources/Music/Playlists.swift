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
  /// Rises with each change to a saved playlist.
  package private(set) var revision = 0
  private var saved: [String: Playlist]
  private var foundCache: (files: [Path], byID: [String: Path], headings: [Heading]) = ([], [:], [])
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

  /// A playlist in a list of them. A file is read only when it is opened, so it has no `saved`.
  package struct Heading: Sendable {
    package let id: String
    package let name: String
    package let saved: Playlist?
  }

  /// Saved playlists come first.
  package var headings: [Heading] {
    let sorted = saved.values.map { (rank: ($0.name.lowercased(), $0.id), playlist: $0) }
      .sorted { $0.rank < $1.rank }.map(\.playlist)
    return sorted.map { Heading(id: $0.id, name: $0.name, saved: $0) } + found.headings
  }

  /// `rooms` are those that the caller is a DJ of, or nil for the admin.
  package func allowsEditing(_ id: String, rooms: [RoomID]?) -> Bool {
    (try? editable(id, rooms: rooms)) != nil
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
    _ bytes: [UInt8], name: String?, ifExists clash: NameClash, rooms: [RoomID]?,
    for requester: Requester, then handler: @escaping Handler
  ) {
    let owner = rooms?.min { $0.text < $1.text }
    imports.submit(for: requester) { [self] (done: @escaping Handler) in
      resolve(
        bytes, id: Self.newID(), name: name, owner: owner, base: nil, for: requester, then: done)
    } then: { [self] result in
      handler(
        Result { () throws(Refusal) in
          let (playlist, misses) = try result.get().get()
          return (try keep(playlist, ifExists: clash, rooms: rooms), misses)
        })
    }
  }

  package func create(
    named name: String, owner: RoomID, tracks: [TrackID], ifExists clash: NameClash,
    rooms: [RoomID]?
  ) throws(Refusal) -> Playlist {
    var playlist = Playlist(id: Self.newID(), name: name, owner: owner, tracks: [])
    try playlist.apply(
      PlaylistEdit(change: .add(tracks, at: nil)),
      limit: max(limits.queueEntries, History.playsKept))
    return try keep(playlist, ifExists: clash, rooms: rooms)
  }

  package func edit(_ id: String, _ edit: PlaylistEdit, ifExists clash: NameClash, rooms: [RoomID]?)
    throws(Refusal) -> Playlist
  {
    var playlist = try editable(id, rooms: rooms)
    try playlist.apply(edit, limit: limits.queueEntries)
    if edit.name != nil, let replaced = try namesake(of: playlist, ifExists: clash, rooms: rooms) {
      save(nil, as: replaced.id)
    }
    save(playlist, as: id)
    return playlist
  }

  package func delete(_ id: String, rooms: [RoomID]?) throws(Refusal) {
    save(nil, as: try editable(id, rooms: rooms).id)
  }

  private func editable(_ id: String, rooms: [RoomID]?) throws(Refusal) -> Playlist {
    guard let playlist = saved[id] else {
      guard found.byID[id] != nil else { throw Self.unknown }
      throw Refusal(
        .forbidden, "That playlist is a file in a music folder, which Tutti never changes.")
    }
    guard rooms?.contains(where: { $0 == playlist.owner }) ?? true else {
      throw Refusal(
        .forbidden,
        "Only the admin, or a DJ of the room that made \(playlist.name.quoted), may change it.")
    }
    return playlist
  }

  /// The saved playlist that `playlist` is to replace.
  private func namesake(of playlist: Playlist, ifExists clash: NameClash, rooms: [RoomID]?)
    throws(Refusal) -> Playlist?
  {
    guard clash != .keepBoth else { return nil }
    let others = saved.values.filter { $0.id != playlist.id && $0.isNamed(playlist.name) }
      .sorted { $0.id < $1.id }
    guard let other = others.first(where: { allowsEditing($0.id, rooms: rooms) }) ?? others.first
    else { return nil }
    guard clash == .replace else {
      throw Refusal(.nameInUse, "There is already a playlist called \(other.name.quoted).")
    }
    return try editable(other.id, rooms: rooms)
  }

  private func save(_ playlist: Playlist?, as id: String) {
    saved[id] = playlist
    revision += 1
    store.record(durably: true) { $0.playlists[id] = .some(playlist) }
  }

  private static let unknown = Refusal(.unknownPlaylist, "There is no such playlist.")

  private static func newID() -> String { Secret.text(length: 12) }

  private static func name(_ file: Path) -> String {
    file.stemAndExtension.stem.plainLine(limit: String.maxNameLength)
  }

  private var found: (files: [Path], byID: [String: Path], headings: [Heading]) {
    if foundCache.files != library.playlistFiles {
      let files = library.playlistFiles
      let ids = files.map { Digest(of: $0.bytes).shortText }
      let headings = zip(ids, files).map { Heading(id: $0, name: Self.name($1), saved: nil) }
      foundCache = (files, Dictionary(zip(ids, files)) { first, _ in first }, headings)
    }
    return foundCache
  }

  /// A playlist that replaces another takes its id.
  private func keep(_ new: Playlist, ifExists clash: NameClash, rooms: [RoomID]?) throws(Refusal)
    -> Playlist
  {
    let replaced = try namesake(of: new, ifExists: clash, rooms: rooms)
    let playlist = Playlist(
      id: replaced?.id ?? new.id, name: new.name, owner: (replaced ?? new).owner, tracks: new.tracks
    )
    guard replaced != nil || saved.count < limits.playlists else {
      throw Refusal(
        .tooManyPlaylists,
        "The server keeps \(limits.playlists) playlists. Delete one first.")
    }
    save(playlist, as: playlist.id)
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
