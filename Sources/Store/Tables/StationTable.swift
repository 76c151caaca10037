import Core
import Library
import Posix

/// Radio stations.
struct StationTable {
  let sql: SQLite

  func load() throws(Failure) -> [Station] {
    var stations: [Station] = []
    try sql.each("SELECT id, address, title FROM stations") { row in
      stations.append(Station(id: TrackID(row.text()), address: row.text(), title: row.text()))
    }
    return stations
  }

  func save(_ station: Station?, as id: TrackID) throws(Failure) {
    guard let station else { return try sql.run("DELETE FROM stations WHERE id = ?", id.text) }
    try sql.run("REPLACE INTO stations VALUES (?, ?, ?)", id.text, station.address, station.title)
  }
}
