package import Core
package import Crypto
import Library
package import Posix

/// The data folder's SQLite file. One thread at a time may use it.
package final class Database {
  /// A missing track that no queue, playlist or request names is kept this long, in case its drive
  /// comes back.
  private static let secondsToKeepMissing = 90 * 86_400

  private let sql: SQLite
  private let folder: DataFolder
  private let deviceTables: DeviceTables
  private let roomTables: RoomTables
  private var podcasts: PodcastTables { PodcastTables(sql: sql) }
  private var savedRooms: [RoomID: RoomSnapshot] = [:]

  /// Makes the file, or brings it up to date. Take the folder's lock first.
  package init(in folder: DataFolder) throws(Failure) {
    sql = try Failure.explaining("cannot use the database \(folder.database.text.quoted)") {
      () throws(Failure) in
      try File.makePrivate(folder.database)
      let sql = try SQLite(folder.database)
      try Schema.migrate(sql)
      return sql
    }
    self.folder = folder
    let origin = Process.secondsSince1970
    deviceTables = DeviceTables(sql: sql, origin: origin)
    roomTables = RoomTables(sql: sql, origin: origin)
  }

  package func load(adminToken: Digest, queueLimit: Int) throws(Failure) -> SavedState {
    let tracks = TrackTables(sql: sql)
    var state = SavedState()
    try Failure.explaining("cannot read the database \(folder.database.text.quoted)") {
      () throws(Failure) in
      try sql.transaction { () throws(Failure) in
        try deviceTables.revokeAdminsIfChanged(adminToken: adminToken)
        try tracks.forget(missingBefore: Process.secondsSince1970 - Self.secondsToKeepMissing)
      }
      state.rooms = try roomTables.load(queueLimit: queueLimit)
      state.devices = try deviceTables.loadDevices()
      state.speakers = try deviceTables.loadSpeakers()
      state.tracks = try tracks.loadTracks(uploads: folder.uploads)
      state.skips = try tracks.loadSkips()
      state.mountPoints = try tracks.loadMountPoints()
      state.playlists = try PlaylistTables(sql: sql).load()
      state.podcasts = try podcasts.loadCatalog()
      state.episodeFiles = try podcasts.loadFiles()
    }
    for room in state.rooms { savedRooms[room.id] = room.snapshot }
    return state
  }

  /// Writes the changes in one transaction. Any write survives a crash, and a durable one also
  /// survives a power cut.
  package func write(_ changes: Changes, isDurable: Bool) throws(Failure) {
    let tracks = TrackTables(sql: sql)
    try sql.script("PRAGMA synchronous = \(isDurable ? "FULL" : "NORMAL")")
    try sql.transaction { () throws(Failure) in
      for (id, room) in changes.rooms { try roomTables.save(room, as: id, over: savedRooms[id]) }
      for (id, device) in changes.devices { try deviceTables.save(device, as: id) }
      if let assignments = changes.speakers { try deviceTables.save(assignments) }
      for (id, waveform) in changes.waveforms { try tracks.save(waveform: waveform, of: id) }
      for (id, file) in changes.tracks { try tracks.save(file?.value, as: id) }
      for (location, skip) in changes.skips { try tracks.save(skip, at: location) }
      if let folders = changes.mountPoints { try tracks.save(mountPoints: folders) }
      for (id, list) in changes.playlists { try PlaylistTables(sql: sql).save(list, as: id) }
      for (id, order) in changes.episodeOrders { try podcasts.save(order: order, of: id) }
      for (id, podcast) in changes.podcasts { try podcasts.save(podcast, as: id) }
      for (id, episode) in changes.episodes { try podcasts.save(episode, as: id) }
      for (id, file) in changes.episodeFiles { try podcasts.save(file, of: id) }
    }
    for (id, room) in changes.rooms { savedRooms[id] = room?.snapshot }
  }

  package func waveform(of id: TrackID) throws(Failure) -> [UInt8]? {
    try TrackTables(sql: sql).waveform(of: id)
  }

  package func description(of episode: TrackID) throws(Failure) -> String? {
    try podcasts.description(of: episode)
  }

  /// The real path of a music folder when it could last be read. `given` is its name on the command
  /// line.
  package func knownFolder(_ given: Path) -> Path? {
    try? sql.first("SELECT resolved FROM folders WHERE given = ?", given.bytes) {
      Path(bytes: $0.blob())
    }
  }

  package func remember(folder given: Path, as resolved: Path) {
    guard knownFolder(given) != resolved else { return }
    // A full disk is no reason not to start.
    try? sql.run("REPLACE INTO folders VALUES (?, ?)", given.bytes, resolved.bytes)
  }
}
