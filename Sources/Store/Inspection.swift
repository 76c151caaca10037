package import Posix

/// The result of a health check on the database, which is safe while a server is using it.
package enum Inspection {
  case sound
  case dueForUpgrade
  case tooNew
  case damaged(String)

  package init(of folder: DataFolder) throws(Failure) {
    let database = try SQLite(folder.database)
    let version = try Schema.version(of: database)
    let verdict = try database.first("PRAGMA quick_check(1)") { $0.text() } ?? ""
    self =
      if verdict != "ok" { .damaged(verdict) } else if version > Schema.newest {
        .tooNew
      } else if version < Schema.newest { .dueForUpgrade } else { .sound }
  }
}
