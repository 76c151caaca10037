package import Posix

/// The result of a health check on the database, which is safe while a server is using it.
package enum DatabaseHealth {
  case sound
  case dueForUpgrade
  case tooNew
  case damaged(String)

  package init(of folder: DataFolder) throws(Failure) {
    guard !folder.hasEmptiedDatabase else {
      self = .damaged("it is empty")
      return
    }
    let database = try SQLite(folder.database)
    let version = try Schema.version(of: database)
    let result = try database.first("PRAGMA quick_check(1)") { $0.text() } ?? ""
    self =
      if result != "ok" { .damaged(result) } else if version > Schema.newest {
        .tooNew
      } else if version < Schema.newest { .dueForUpgrade } else { .sound }
  }
}
