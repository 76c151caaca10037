import Core
import Library
import Media
import Posix

/// Tracks, their waveforms, and the files that were skipped.
struct TrackTables {
  let sql: SQLite

  /// Forgets tracks that went missing before `date`, unless a queue or a playlist names them.
  func forget(missingBefore date: Int) throws(Failure) {
    var gone: [String] = []
    try sql.each(
      """
      SELECT id FROM tracks WHERE missing_since < ?
        AND id NOT IN (SELECT track FROM queue_entries UNION SELECT track FROM playlist_entries
          UNION SELECT track FROM requests)
      """, date
    ) { gone.append($0.text()) }
    for id in gone { try save(nil, as: TrackID(id)) }
  }

  /// Uploads lie in `uploads`, wherever the data folder was when they came.
  func loadTracks(uploads: Path) throws(Failure) -> [SharedFile] {
    var files: [SharedFile] = []
    var lastFolder = Path("")
    try sql.each(
      """
      SELECT id, path, title, artists, album, album_artist, album_id, disc, number, year, genres,
        duration, timescale, description, pictured_chapters, chapters, picture_key,
        has_embedded_cover, folder, name, size,
        modified, touched, fingerprint, picture, picture_modified, missing_since, owner, peak,
        loudness, index_step, index_offsets FROM tracks
      """
    ) { row in
      let (track, folder) = (Self.track(&row), Path(bytes: row.blob()))
      // Tracks then share one copy of their folder's name.
      if folder != lastFolder { lastFolder = folder }
      var file = LibraryFile(
        track: track, folder: lastFolder, name: Path(bytes: row.blob()),
        stamp: FileStamp(size: row.integer(), modified: row.integer()), touched: row.integer(),
        fingerprint: row.text())
      let (picture, modified) = (row.optional { Path(bytes: $0.blob()) }, row.integer())
      file.picture = picture.map { LibraryFile.Picture(name: $0, modified: modified) }
      file.track.hasCover = file.hasEmbeddedCover || picture != nil
      file.missingSince = row.optional { $0.integer() }
      file.owner = row.optional { RoomID($0.text()) }
      if file.owner != nil { file.folder = uploads }
      if let peak = row.optional({ $0.real() }) {
        file.analysis = Analysis(
          duration: track.duration, loudness: row.optional { $0.real() }, peak: peak,
          index: SeekIndex(step: row.integer(), offsets: Self.offsets(row.blob())))
      }
      files.append(SharedFile(file))
    }
    return files
  }

  func save(_ file: LibraryFile?, as id: TrackID) throws(Failure) {
    if file?.analysis == nil { try sql.run("DELETE FROM waveforms WHERE track = ?", id.text) }
    guard let file else { return try sql.run("DELETE FROM tracks WHERE id = ?", id.text) }
    let (track, analysis) = (file.track, file.analysis)
    let chapters = track.chapters.map { "\($0.start.ticks(perSecond: 1000) ?? 0) \($0.title)" }
    let offsets = analysis?.index.offsets.map { Int64($0).littleEndian }.withUnsafeBytes {
      [UInt8]($0)
    }
    try sql.run(
      """
      REPLACE INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, id.text, track.path, track.title, track.artists.joined(separator: "\n"), track.album,
      track.albumArtist, track.albumID, track.disc, track.number, track.year,
      track.genres.joined(separator: "\n"), Int(track.duration.value),
      Int(track.duration.timescale),
      chapters.joined(separator: "\n"), track.pictureKey, file.hasEmbeddedCover, file.folder.bytes,
      file.name.bytes, file.stamp.size, file.stamp.modified, file.touched, file.fingerprint,
      file.picture?.name.bytes, file.picture?.modified, file.missingSince, file.owner?.text,
      analysis?.peak, analysis?.loudness, analysis?.index.step, offsets, track.description,
      track.chapters.indices.filter { track.chapters[$0].hasPicture }.map(String.init).joined(
        separator: "\n"))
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
        name: row.text(), reason: row.optional { $0.text() }, verdictOn: row.integer())
    }
    return skips
  }

  func save(_ skip: Skip?, at location: Path) throws(Failure) {
    guard let skip, let touched = skip.verdictOn else {
      return try sql.run("DELETE FROM skips WHERE location = ?", location.bytes)
    }
    try sql.run(
      "REPLACE INTO skips VALUES (?, ?, ?, ?)", location.bytes, skip.name, skip.reason, touched)
  }

  private static func track(_ row: inout Row) -> Track {
    var track = Track(id: TrackID(row.text()), path: row.text(), title: row.text())
    track.artists = lines(row.blob())
    (track.album, track.albumArtist) = (row.optional { $0.text() }, row.optional { $0.text() })
    track.albumID = row.optional { $0.text() }
    (track.disc, track.number) = (row.optional { $0.integer() }, row.optional { $0.integer() })
    track.year = row.optional { $0.integer() }
    (track.genres, track.duration) = (lines(row.blob()), row.mediaTime())
    track.description = row.optional { $0.text() }
    let pictured = Set(lines(row.blob()))
    track.chapters = lines(row.blob()).enumerated().map { index, line in
      let start = line.utf8.prefix { $0 != 32 }
      return Chapter(
        title: String(decoding: line.utf8.dropFirst(start.count + 1), as: UTF8.self),
        start: MediaTime(value: Int64(Substring(start)) ?? 0, timescale: 1000),
        hasPicture: pictured.contains(String(index)))
    }
    (track.pictureKey, track.hasCover) = (row.text(), row.flag())
    return track
  }

  private static func lines(_ bytes: [UInt8]) -> [String] {
    bytes.split(separator: 10).map { String(decoding: $0, as: UTF8.self) }
  }

  private static func offsets(_ bytes: [UInt8]) -> [Int] {
    bytes.withUnsafeBytes { raw in
      (0..<raw.count / 8).map {
        Int(Int64(littleEndian: raw.loadUnaligned(fromByteOffset: 8 * $0, as: Int64.self)))
      }
    }
  }
}
