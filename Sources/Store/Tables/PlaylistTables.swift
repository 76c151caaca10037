import Core
import Library
import Posix

/// Playlists and their entries.
struct PlaylistTables {
  let sql: SQLite

  func load() throws(Failure) -> [Playlist] {
    var entries: [String: [TrackID]] = [:]
    try sql.each("SELECT playlist, track FROM playlist_entries ORDER BY playlist, place") { row in
      let playlist = row.text()
      entries[playlist, default: []].append(TrackID(row.text()))
    }
    var playlists: [Playlist] = []
    try sql.each("SELECT id, name, owner FROM playlists") { row in
      let id = row.text()
      playlists.append(
        Playlist(
          id: id, name: row.text(), owner: row.optional { RoomID($0.text()) },
          tracks: entries[id] ?? []))
    }
    return playlists
  }

  func save(_ playlist: Playlist?, as id: String) throws(Failure) {
    try sql.run("DELETE FROM playlist_entries WHERE playlist = ?", id)
    guard let playlist else { return try sql.run("DELETE FROM playlists WHERE id = ?", id) }
    try sql.run("REPLACE INTO playlists VALUES (?, ?, ?)", id, playlist.name, playlist.owner?.text)
    for (place, track) in playlist.tracks.enumerated() {
      try sql.run("INSERT INTO playlist_entries VALUES (?, ?, ?)", id, place, track.text)
    }
  }
}
