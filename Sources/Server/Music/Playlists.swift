import Core
import Crypto
import Library
import Posix
import Store

/// The playlists that people saved or imported, and those that lie in the music folders.
@MainActor
final class Playlists {
  typealias Handler = @MainActor (Result<(Playlist, [Resolution.Miss]), Refusal>) -> Void

  /// Each may hold megabytes while it waits.
  private static let maxReads = 8

  private var readCount = 0
  private var saved: [String: Playlist]
  private var foundCache: (files: [Path], byID: [String: Path], ids: [String]) = ([], [:], [])
  private let library: MusicLibrary
  private let scans: Scans
  private let services: Services

  init(_ playlists: [Playlist], library: MusicLibrary, scans: Scans, services: Services) {
    saved = Dictionary(playlists.map { ($0.id, $0) }) { first, _ in first }
    (self.library, self.scans, self.services) = (library, scans, services)
  }

  /// Saved ones first. One in a folder is read only when it is opened, so it has no count here.
  func listing(_ page: Page) -> (total: Int, page: [(id: String, name: String, count: Int?)]) {
    let order = saved.values.map { ($0.name.lowercased(), $0.id) }.sorted(by: <)
    let (byID, ids) = (found.byID, order.map(\.1) + found.ids)
    return (
      ids.count,
      page.of(ids).map {
        ($0, saved[$0]?.name ?? byID[$0].map(Self.name) ?? "", saved[$0]?.tracks.count)
      }
    )
  }

  func open(_ id: String, then handler: @escaping Handler) throws(Refusal) {
    if let playlist = saved[id] { return handler(.success((playlist, []))) }
    guard let path = found.byID[id] else { throw Self.unknown }
    let limit = services.limits.playlistMegabytes << 20
    try resolve(id: id, name: Self.name(path), owner: nil, base: path.parent?.text, then: handler) {
      () throws(Refusal) in
      do throws(Failure) {
        return try File(path).contents(limit: limit)
      } catch {
        throw Refusal(.invalidPlaylist, "The playlist cannot be read: \(error.reason).")
      }
    }
  }

  func `import`(_ bytes: [UInt8], name: String?, owner: RoomID?, then handler: @escaping Handler)
    throws(Refusal)
  {
    try resolve(id: Self.newID(), name: name, owner: owner, base: nil) { [self] result in
      handler(
        result.flatMap { found in Result { () throws(Refusal) in (try keep(found.0), found.1) } })
    } read: {
      bytes
    }
  }

  func create(named name: String, owner: RoomID, tracks: [TrackID]) throws(Refusal) -> Playlist {
    try keep(Playlist(id: Self.newID(), name: name, owner: owner, tracks: tracks))
  }

  /// `rooms` are those that the caller is a DJ of, or nil for the admin.
  func delete(_ id: String, rooms: [RoomID]?) throws(Refusal) {
    guard let playlist = saved[id] else {
      guard found.byID[id] != nil else { throw Self.unknown }
      throw Refusal(
        .forbidden, "That playlist is a file in a music folder, which Tutti never changes.")
    }
    guard rooms?.contains(where: { $0 == playlist.owner }) ?? true else {
      throw Refusal(.forbidden, "Only the admin, or a DJ of the room that made it, may delete it.")
    }
    saved[id] = nil
    services.journal.record(durably: true) { $0.playlists[id] = .some(nil) }
  }

  private static let unknown = Refusal(.unknownPlaylist, "There is no such playlist.")

  private static func newID() -> String { Secret.text(length: 12) }

  private static func name(_ file: Path) -> String {
    file.stemAndExtension.stem.plainLine(limit: String.maxNameLength)
  }

  private var found: (files: [Path], byID: [String: Path], ids: [String]) {
    if foundCache.files != scans.playlistFiles {
      let files = scans.playlistFiles
      let ids = files.map { Digest(of: $0.bytes).shortText }
      foundCache = (files, Dictionary(zip(ids, files)) { first, _ in first }, ids)
    }
    return foundCache
  }

  private func keep(_ playlist: Playlist) throws(Refusal) -> Playlist {
    guard saved.count < services.limits.playlists else {
      throw Refusal(
        .tooManyPlaylists,
        "The server keeps \(services.limits.playlists) playlists. Delete one first.")
    }
    saved[playlist.id] = playlist
    services.journal.record(durably: true) { $0.playlists[playlist.id] = playlist }
    return playlist
  }

  private func resolve(
    id: String, name: String?, owner: RoomID?, base: String?, then handler: @escaping Handler,
    read: @escaping @Sendable () throws(Refusal) -> [UInt8]
  ) throws(Refusal) {
    guard readCount < Self.maxReads else {
      throw Refusal(.busy, "Too many playlists are being read.", wait: .seconds(1))
    }
    let limit = services.limits.queueEntries
    try library.query(
      { index in
        Result { () throws(Refusal) in
          let file = try PlaylistFile(read(), entryLimit: limit)
          let found = index.resolve(file, base: base)
          let name = name ?? file.name ?? "Playlist"
          return (Playlist(id: id, name: name, owner: owner, tracks: found.tracks), found.misses)
        }
      },
      then: { [self] in
        readCount -= 1
        handler($0)
      })
    readCount += 1
  }
}
