import Core
package import Posix

/// Makes backups of the database.
package enum Backup {
  /// Copies the database in `dataFolder`, which a server may be using, to one private file.
  package static func write(from dataFolder: Path, to destination: Path) throws(Failure) {
    let source = dataFolder / DataFolder.databaseName
    guard let original = try? FileStatus(of: source) else {
      throw Failure("there is no database in \(dataFolder.text.quoted) (see --data)")
    }
    let database = try Failure.explaining("cannot read the database \(source.text.quoted)") {
      () throws(Failure) in
      let database = try SQLite(source)
      _ = try Schema.version(of: database)
      return database
    }
    try Failure.explaining("cannot write the backup \(destination.text.quoted)") {
      () throws(Failure) in
      if let existing = try? FileStatus(of: destination) {
        guard existing.identity != original.identity else {
          throw Failure("it is the database itself")
        }
        guard !existing.isFolder else { throw Failure("it is a folder, so name a file in it") }
        guard existing.isRegularFile, existing.size == 0 || isBackup(destination) else {
          throw Failure("a file that is not an earlier backup is there")
        }
      }
      let file = try AtomicFile(for: destination)
      try copy(database, to: file.path)
      try file.publish(as: destination)
    }
  }

  private static func copy(_ database: SQLite, to path: Path) throws(Failure) {
    let copy = try SQLite(path)
    try copy.script("PRAGMA journal_mode = OFF")
    try database.copy(to: copy)
    // The copy takes on the original's write-ahead mode, in which opening it makes more files.
    try copy.script("PRAGMA journal_mode = DELETE")
  }

  /// Whether a file is a backup, judged by its SQLite header. A backup has Tutti's application id,
  /// and is not in the write-ahead mode of a live database.
  private static func isBackup(_ path: Path) -> Bool {
    guard let header = try? File(path).read(72), header.count == 72 else { return false }
    return header[68...].elementsEqual("Tuti".utf8) && header[18] == 1
  }
}
