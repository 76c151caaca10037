import Core
package import Posix

/// Puts a backup into a data folder.
package enum Restore {
  /// Changes nothing unless the backup is sound. Returns the folder that now holds what was replaced,
  /// or nil if nothing was.
  package static func run(from backup: Path, into dataFolder: Path) throws(Failure) -> Path? {
    if let existing = try? FileStatus(of: dataFolder), existing.owner != Process.user {
      throw Failure("\(dataFolder.text.quoted) belongs to another user, so run this as that user")
    }
    let attempt = "cannot restore \(backup.text.quoted)"
    let source = try Failure.explaining(attempt) { () throws(Failure) in
      let source = try DatabaseCopy.open(backup)
      _ = try Schema.knownVersion(of: source)
      return source
    }
    let folder = try DataFolder(dataFolder)
    try folder.lock()
    let replaced = try Failure.explaining(attempt) { () throws(Failure) in
      let copy = try DatabaseCopy(of: source, for: folder.database)
      let files = BackupFiles(sql: copy.sql)
      try files.verify()
      var outdated = folder.databaseFiles + [folder.positions]
      // A backup of the database alone leaves the other files where they are.
      if try files.exists() {
        let names = try files.names()
        outdated += folder.secretFiles.filter { names.contains($0.name.text) }
        if try !Folder.visibleNames(in: folder.uploads).isEmpty { outdated.append(folder.uploads) }
      }
      let replaced = try setAside(outdated, in: folder)
      try copy.publish()
      return replaced
    }
    try Failure.explaining(attempt) { () throws(Failure) in
      try Folder.create(folder.uploads)
      try BackupFiles(sql: SQLite(folder.database)).unpack(into: folder)
    }
    return replaced
  }

  private static func setAside(_ paths: [Path], in folder: DataFolder) throws(Failure) -> Path? {
    func exists(_ path: Path) -> Bool { (try? FileStatus(of: path)) != nil }
    let present = paths.filter(exists)
    guard !present.isEmpty else { return nil }
    var number = 1
    while exists(folder.replaced / String(number)) { number += 1 }
    let destination = folder.replaced / String(number)
    try Folder.create(destination)
    for path in present { try File.rename(path, to: destination / path.name) }
    return destination
  }
}
