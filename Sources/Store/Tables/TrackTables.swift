import Core
import Library
import Media
import Posix

/// Tracks, their waveforms, the files that were skipped, and where drives are mounted.
struct TrackTables {
  let sql: SQLite

  /// Forgets tracks that went missing before `date`, unless a queue or a playlist names them or they are
  /// favourites. A split file outlasts its sections, whose ids follow from its own.
  func forget(missingBefore date: Int) throws(Failure) {
    var gone: [String] = []
    try sql.each(
      """
      SELECT id FROM tracks WHERE missing_since < ?
        AND id NOT IN (SELECT track FROM queue_entries UNION SELECT track FROM playlist_entries
          UNION SELECT track FROM requests UNION SELECT whole FROM tracks WHERE whole NOT NULL
          UNION SELECT track FROM track_stats WHERE is_favourite OR is_on_favourite_album)
      """, date
    ) { gone.append($0.text()) }
    for id in gone {
      try save(nil, as: TrackID(id))
      try sql.run("DELETE FROM track_stats WHERE track = ?", id)
    }
  }

  /// Loads every track. Uploads are placed in `uploads`, as the data folder may have moved since
  /// they were saved.
  func loadTracks(uploads: Path) throws(Failure) -> [SharedFile] {
    var files: [SharedFile] = []
    var lastFolder = Path("")
    try sql.each(
      """
      SELECT id, path, title, artists, album, album_artist, album_id, disc, number, year, genres,
        duration, timescale, description, pictured_chapters, chapters, picture_key,
        has_embedded_cover, folder, name, size,
        modified, touched, fingerprint, picture, picture_modified, missing_since, owner, digest,
        guest_uploader, side, folder_version, credits, album_sort, release_id, is_compilation,
        is_split, whole, section_start, section_end, audio_hash, peak,
        loudness, index_step, index_offsets FROM tracks
      """
    ) { row in
      let track = Self.track(&row)
      let folder = Path(bytes: row.blob())
      // Reusing the last path lets tracks share one copy of their folder's name.
      if folder != lastFolder { lastFolder = folder }
      var file = LibraryFile(
        track: track, folder: lastFolder, name: Path(bytes: row.blob()),
        stamp: FileStamp(size: row.integer(), modified: row.integer()), touched: row.integer(),
        fingerprint: row.text())
      let picture = row.optional { Path(bytes: $0.blob()) }
      let modified = row.integer()
      file.picture = picture.map { LibraryFile.Picture(name: $0, modified: modified) }
      file.track.hasCover = file.hasEmbeddedCover || picture != nil
      file.missingSince = row.optional { $0.integer() }
      file.owner = row.optional { RoomID($0.text()) }
      if file.owner != nil { file.folder = uploads }
      file.digest = row.optional { $0.text() }
      file.guestUploader = row.senders().first
      file.track.side = row.optional { $0.text() }
      file.folderVersion = row.integer()
      file.filing = row.filing()
      file.isSplit = row.flag()
      file.section = row.section()
      let audioHash = row.optional { $0.integer() }
      file.analysis = row.analysis(duration: track.duration)
      file.analysis?.audioHash = audioHash
      files.append(SharedFile(file))
    }
    return files
  }

  func save(_ file: LibraryFile?, as id: TrackID) throws(Failure) {
    if file?.analysis == nil { try sql.run("DELETE FROM waveforms WHERE track = ?", id.text) }
    guard let file else { return try sql.run("DELETE FROM tracks WHERE id = ?", id.text) }
    let track = file.track
    let analysis = file.analysis
    try sql.run(
      """
      REPLACE INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, id.text, track.path, track.title, track.artists.joined(separator: "\n"), track.album,
      track.albumArtist, track.albumID, track.disc, track.number, track.year,
      track.genres.joined(separator: "\n"), Int(track.duration.value),
      Int(track.duration.timescale),
      track.chapters.text, track.pictureKey, file.hasEmbeddedCover, file.folder.bytes,
      file.name.bytes, file.stamp.size, file.stamp.modified, file.touched, file.fingerprint,
      file.picture?.name.bytes, file.picture?.modified, file.missingSince, file.owner?.text,
      analysis?.peak, analysis?.loudness, analysis?.index.step, analysis?.index.blob,
      track.description, track.chapters.picturedText, file.digest, analysis?.audioHash,
      file.guestUploader?.text, track.side, file.folderVersion, file.filing.credits.text,
      file.filing.albumSort, file.filing.releaseID, file.filing.isCompilation, file.isSplit,
      file.section?.whole.text, file.section?.range.start.fineTicks,
      file.section?.range.end.fineTicks)
  }

  func waveform(of id: TrackID) throws(Failure) -> [UInt8]? {
    try sql.first("SELECT peaks FROM waveforms WHERE track = ?", id.text) { $0.blob() }
  }

  func save(waveform: [UInt8], of id: TrackID) throws(Failure) {
    try sql.run("REPLACE INTO waveforms VALUES (?, ?)", id.text, waveform)
  }

  func loadSkips() throws(Failure) -> [Path: Skip] {
    var skips: [Path: Skip] = [:]
    try sql.each("SELECT location, name, reason, touched FROM skips") { row in
      let location = Path(bytes: row.blob())
      skips[location] = Skip(
        name: row.text(), reason: row.optional { $0.text() }, rejectedAt: row.integer())
    }
    return skips
  }

  func save(_ skip: Skip?, at location: Path) throws(Failure) {
    guard let skip, let touched = skip.rejectedAt else {
      return try sql.run("DELETE FROM skips WHERE location = ?", location.bytes)
    }
    try sql.run(
      "REPLACE INTO skips VALUES (?, ?, ?, ?)", location.bytes, skip.name, skip.reason, touched)
  }

  func loadMountPoints() throws(Failure) -> Set<Path> {
    var folders: Set<Path> = []
    try sql.each("SELECT location FROM mount_points") { folders.insert(Path(bytes: $0.blob())) }
    return folders
  }

  func save(mountPoints: Set<Path>) throws(Failure) {
    try sql.run("DELETE FROM mount_points")
    for folder in mountPoints { try sql.run("INSERT INTO mount_points VALUES (?)", folder.bytes) }
  }

  private static func track(_ row: inout Row) -> Track {
    var track = Track(id: TrackID(row.text()), path: row.text(), title: row.text())
    track.artists = row.lines()
    track.album = row.optional { $0.text() }
    track.albumArtist = row.optional { $0.text() }
    track.albumID = row.optional { $0.text() }
    track.disc = row.optional { $0.integer() }
    track.number = row.optional { $0.integer() }
    track.year = row.optional { $0.integer() }
    track.genres = row.lines()
    track.duration = row.mediaTime()
    track.description = row.optional { $0.text() }
    track.chapters = row.chapters()
    track.pictureKey = row.text()
    track.hasCover = row.flag()
    return track
  }
}
