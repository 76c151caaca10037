import Posix

/// A checked copy of a database, under a temporary name. It is removed unless it is published.
final class DatabaseCopy {
  let sql: SQLite
  private let file: AtomicFile
  private let destination: Path

  /// Opens a database that is to be copied.
  static func open(_ path: Path) throws(Failure) -> SQLite {
    // SQLite takes an empty file for a new database, and deletes the log beside it.
    guard try FileStatus(of: path).size > 0 else { throw Failure("it is empty") }
    let database = try SQLite(path)
    guard try Schema.version(of: database) > 0 else { throw Failure("it is empty") }
    return database
  }

  init(of database: SQLite, for destination: Path) throws(Failure) {
    self.destination = destination
    file = try AtomicFile(for: destination)
    sql = try SQLite(file.path)
    try sql.script("PRAGMA journal_mode = OFF")
    try database.copy(to: sql)
    try Failure.explaining("the database is damaged") { () throws(Failure) in
      // The copy takes on the original's write-ahead mode, in which opening it makes more files.
      try sql.script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
      try checkIntegrity()
    }
  }

  func publish() throws(Failure) { try file.publish(as: destination) }

  private func checkIntegrity() throws(Failure) {
    let verdict = try sql.first("PRAGMA integrity_check(1)") { $0.text() } ?? ""
    guard verdict == "ok" else {
      throw Failure(verdict.split(separator: "\n").last.map(String.init) ?? verdict)
    }
    // SQLite cannot tell if the last page of a long value was zeroed. Only waveforms and files have
    // long runs of zeros.
    var pages: [(offset: Int, size: Int)] = []
    try sql.each(
      """
      SELECT (pageno - 1) * pgsize, pgsize FROM dbstat
        WHERE pagetype = 'overflow' AND name NOT IN ('waveforms', 'backup_files')
      """
    ) { pages.append(($0.integer(), $0.integer())) }
    let contents = try File(file.path)
    for page in pages where try contents.read(page.size, at: page.offset).allSatisfy({ $0 == 0 }) {
      throw Failure("the page at byte \(page.offset) is blank")
    }
  }
}
