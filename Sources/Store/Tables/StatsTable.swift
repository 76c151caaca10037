import Core
import Library
import Posix

/// When tracks were added and played, and which are favourites.
struct StatsTable {
  let sql: SQLite

  func load() throws(Failure) -> LibraryStats {
    var all = LibraryStats()
    try sql.each(
      """
      SELECT track, added, plays, last_played, is_favourite, is_on_favourite_album FROM track_stats
      """
    ) { row in
      let id = TrackID(row.text())
      var stats = TrackStats()
      stats.added = row.integer()
      stats.plays = row.integer()
      stats.lastPlayed = row.integer()
      stats.isFavourite = row.flag()
      stats.isOnFavouriteAlbum = row.flag()
      all[id] = stats
    }
    return all
  }

  func save(_ stats: TrackStats, of id: TrackID) throws(Failure) {
    try sql.run(
      "REPLACE INTO track_stats VALUES (?, ?, ?, ?, ?, ?)", id.text, stats.added, stats.plays,
      stats.lastPlayed, stats.isFavourite, stats.isOnFavouriteAlbum)
  }
}
