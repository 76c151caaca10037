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
  private let run = Int.random(in: 1 ... .max)
  private let positions: PositionsFile
  private var podcasts: PodcastTables { PodcastTables(sql: sql) }
  private var savedRooms: [RoomID: RoomSnapshot] = [:]

  /// Makes the file, or brings it up to date. Take the folder's lock first.
  package init(in folder: DataFolder) throws(Failure) {
    sql = try Failure.explaining("cannot use the database \(folder.database.text.quoted)") {
      () throws(Failure) in
      guard !folder.hasEmptiedDatabase else {
        throw Failure("it is empty, so restore a backup, or delete the file to start afresh")
      }
      try File.makePrivate(folder.database)
      let sql = try SQLite(folder.database)
      _ = try Schema.knownVersion(of: sql)
      try BackupFiles(sql: sql).unpack(into: folder)
      try Schema.migrate(sql)
      return sql
    }
    self.folder = folder
    positions = PositionsFile(folder.positions)
  }

  package func load(adminToken: Digest, queueLimit: Int, date: Int = Process.secondsSince1970)
    throws(Failure) -> SavedState
  {
    let deviceTables = DeviceTables(sql: sql, origin: date)
    let tracks = TrackTables(sql: sql)
    var state = SavedState()
    try Failure.explaining("cannot read the database \(folder.database.text.quoted)") {
      () throws(Failure) in
      try sql.transaction { () throws(Failure) in
        try deviceTables.revokeAdminsIfChanged(adminToken: adminToken)
        try forgetLongMissingTracks(date: date)
      }
      let later = positions.read()
      for (room, rowRun) in try RoomTables(sql: sql, origin: date, run: run).load(
        queueLimit: queueLimit)
      {
        savedRooms[room.id] = room.snapshot
        state.rooms.append(Self.advance(room, savedIn: rowRun, by: later[room.id] ?? []))
      }
      state.devices = try deviceTables.loadDevices()
      state.speakers = try deviceTables.loadSpeakers()
      state.tracks = try tracks.loadTracks(uploads: folder.uploads)
      state.stats = try StatsTable(sql: sql).load()
      state.skips = try tracks.loadSkips()
      state.mountPoints = try tracks.loadMountPoints()
      state.playlists = try PlaylistTables(sql: sql).load()
      state.podcasts = try podcasts.loadCatalog()
      state.stations = try StationTable(sql: sql).load()
      state.householdLinks = try HouseTables(sql: sql).loadLinks()
      state.alarms = try HouseTables(sql: sql).loadAlarms()
      state.sendspin = try SendspinTables(sql: sql).load()
      state.episodeFiles = try podcasts.loadFiles()
    }
    return state
  }

  /// Writes the changes in one transaction. Any write survives a crash, and a durable one also
  /// survives a power cut.
  package func write(_ changes: Changes, isDurable: Bool) throws(Failure) {
    let tracks = TrackTables(sql: sql)
    let deviceTables = DeviceTables(sql: sql, origin: changes.origin)
    let roomTables = RoomTables(sql: sql, origin: changes.origin, run: run)
    try sql.script("PRAGMA synchronous = \(isDurable ? "FULL" : "NORMAL")")
    try sql.transaction { () throws(Failure) in
      for (id, room) in changes.rooms { try roomTables.save(room, as: id, over: savedRooms[id]) }
      for (id, device) in changes.devices { try deviceTables.save(device, as: id) }
      if let assignments = changes.speakers { try deviceTables.save(assignments) }
      for (id, waveform) in changes.waveforms { try tracks.save(waveform: waveform, of: id) }
      for (id, file) in changes.tracks { try tracks.save(file?.value, as: id) }
      for (id, stats) in changes.stats { try StatsTable(sql: sql).save(stats, of: id) }
      for (location, skip) in changes.skips { try tracks.save(skip, at: location) }
      if let folders = changes.mountPoints { try tracks.save(mountPoints: folders) }
      for (id, list) in changes.playlists { try PlaylistTables(sql: sql).save(list, as: id) }
      for (id, order) in changes.episodeOrders { try podcasts.save(order: order, of: id) }
      for (id, podcast) in changes.podcasts { try podcasts.save(podcast, as: id) }
      for (id, episode) in changes.episodes { try podcasts.save(episode, as: id) }
      for (id, station) in changes.stations { try StationTable(sql: sql).save(station, as: id) }
      for (id, link) in changes.householdLinks { try HouseTables(sql: sql).save(link, as: id) }
      for (id, alarm) in changes.alarms { try HouseTables(sql: sql).save(alarm, as: id) }
      if let records = changes.sendspin { try SendspinTables(sql: sql).save(records) }
      for (id, file) in changes.episodeFiles { try podcasts.save(file, of: id) }
    }
    for (id, room) in changes.rooms { savedRooms[id] = room?.snapshot }
    if let later = changes.positions { try positions.write(later, run: run) }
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

  /// Moves a room on to the newest position that was noted after its row was saved.
  private static func advance(
    _ saved: SavedRoom, savedIn run: Int, by records: [(run: Int, at: RoomPosition)]
  ) -> SavedRoom {
    var room = saved
    room.takenAt = .origin
    let later = records.filter { $0.run == run && $0.at.instant > saved.takenAt }.map(\.at)
    if let newest = later.max(by: { $0.instant < $1.instant }) {
      room.snapshot.bookmark.move(to: newest.entry, at: newest.position)
    }
    return room
  }

  /// The date may be wrong at any one start, so the start before must agree.
  private func forgetLongMissingTracks(date: Int) throws(Failure) {
    guard date >= Process.earliestCredibleDate else { return }
    try sql.run(
      "UPDATE tracks SET missing_since = ? WHERE missing_since < ?", date,
      Process.earliestCredibleDate)
    let lastStart = try sql.first("SELECT value FROM settings WHERE name = 'last_start'") {
      $0.integer()
    }
    try sql.run("REPLACE INTO settings VALUES ('last_start', ?)", date)
    guard let lastStart else { return }
    try TrackTables(sql: sql).forget(
      missingBefore: min(date, lastStart) &- Self.secondsToKeepMissing)
  }
}
