import Core
package import Posix

/// Makes backups. A backup is one SQLite file: a copy of the database, with the data folder's other
/// files in a table of their own.
package enum Backup {
  /// Backs up `dataFolder`, which a server may be using. The copy is checked before it replaces
  /// anything. Returns the uploads whose files were missing.
  package static func write(from dataFolder: Path, to destination: Path) throws(Failure) -> [String]
  {
    let folder = DataFolder(unopened: dataFolder)
    guard let original = try? FileStatus(of: folder.database) else {
      throw Failure("there is no database in \(dataFolder.text.quoted) (see --data)")
    }
    // These are read first, so that none is newer than the copy of its queue.
    let positions = try? File(folder.positions).contents(limit: PositionsFile.maxBytes)
    let database = try Failure.explaining("cannot read the database \(folder.database.text.quoted)")
    { () throws(Failure) in
      try DatabaseCopy.open(folder.database)
    }
    return try Failure.explaining("cannot write the backup \(destination.text.quoted)") {
      () throws(Failure) in
      let earlier = try earlierBackup(at: destination, of: original)
      let copy = try DatabaseCopy(of: database, for: destination)
      let missing = try BackupFiles(sql: copy.sql).pack(from: folder, positions: positions)
      if let earlier { try checkReplacing(earlier, with: copy.sql, lacking: missing) }
      try copy.publish()
      return missing
    }
  }

  /// Nil if there is none, or if it is too damaged to be worth keeping. Throws if some other file is
  /// there.
  private static func earlierBackup(at path: Path, of original: FileStatus) throws(Failure)
    -> SQLite?
  {
    guard let existing = try? FileStatus(of: path) else { return nil }
    guard existing.identity != original.identity else { throw Failure("it is the database itself") }
    guard !existing.isFolder else { throw Failure("it is a folder, so name a file in it") }
    guard existing.isRegularFile, existing.size == 0 || isBackup(path) else {
      throw Failure("a file that is not an earlier backup is there")
    }
    return try? DatabaseCopy.open(path)
  }

  /// A data folder that has lost its database or its uploads must not cost the backup as well.
  private static func checkReplacing(_ earlier: SQLite, with new: SQLite, lacking missing: [String])
    throws(Failure)
  {
    // A database keeps its first room for life.
    func firstRoom(in sql: SQLite) -> String? {
      try? sql.first("SELECT id FROM rooms WHERE is_first") { $0.text() }
    }
    let advice = "so restore that, or name another file"
    if let room = firstRoom(in: earlier), room != firstRoom(in: new) {
      throw Failure("the backup that is there has another database's rooms, \(advice)")
    }
    let held = Set((try? BackupFiles(sql: earlier).names()) ?? [])
    if let lost = missing.first(where: held.contains) {
      throw Failure("\(lost.quoted) is missing, and the backup that is there has it, \(advice)")
    }
  }

  /// Whether a file is a backup, judged by its SQLite header. A backup has Tutti's application id,
  /// and is not in the write-ahead mode of a live database.
  private static func isBackup(_ path: Path) -> Bool {
    guard let header = try? File(path).read(72), header.count == 72 else { return false }
    return header[68...].elementsEqual("Tuti".utf8) && header[18] == 1
  }
}
