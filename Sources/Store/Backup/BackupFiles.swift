import Core
import Crypto
import Posix

/// The table in which a backup holds the uploads, the admin token, the keys, the certificate and the positions.
/// Each file is named by its path in the data folder, and is cut into parts that have a digest each.
struct BackupFiles {
  private static let partBytes = 4 << 20
  private static let uploadsPrefix = "uploads/"

  let sql: SQLite

  /// False for a backup of the database alone, and for a live database.
  func exists() throws(Failure) -> Bool {
    try sql.first("SELECT 1 FROM sqlite_master WHERE name = 'backup_files'") { $0.flag() } ?? false
  }

  func names() throws(Failure) -> [String] {
    guard try exists() else { return [] }
    var names: [String] = []
    try sql.each("SELECT name FROM backup_files WHERE part = 0") { names.append($0.text()) }
    return names
  }

  /// Adds the folder's files. Returns the uploads that the database names and the folder lacks.
  func pack(from folder: DataFolder, positions: [UInt8]?) throws(Failure) -> [String] {
    try sql.script(
      """
      CREATE TABLE backup_files (
        name TEXT NOT NULL, part INTEGER NOT NULL, digest BLOB NOT NULL, bytes BLOB NOT NULL,
        PRIMARY KEY (name, part)
      )
      """)
    if let positions { try insert(positions, as: folder.positions.name.text, part: 0) }
    for path in folder.secretFiles {
      if let file = try Self.open(path) { try insert(file, as: path.name.text) }
    }
    var uploads: [(name: String, size: Int)] = []
    try sql.each("SELECT id, size FROM tracks WHERE owner IS NOT NULL") {
      uploads.append((Self.uploadsPrefix + $0.text(), $0.integer()))
    }
    var missing: [String] = []
    for (name, size) in uploads {
      // An upload that is just being added or deleted has its temporary name.
      var file = try Self.open(folder.path / (name + DataFolder.partialSuffix))
      if file == nil { file = try Self.open(folder.path / name) }
      if let file, file.status.size == size {
        try insert(file, as: name)
      } else {
        missing.append(name)
      }
    }
    return missing
  }

  func verify() throws(Failure) {
    for name in try names() { try eachPart(of: name) { _ in } }
  }

  /// Writes out the files that the folder lacks, and drops the table. So a backup that was copied into
  /// place by hand is restored whole too.
  func unpack(into folder: DataFolder) throws(Failure) {
    guard try exists() else { return }
    for name in try names() {
      let path = folder.path / name
      let isUpload = path.parent == folder.uploads
      guard isUpload || path == folder.positions || folder.secretFiles.contains(path) else {
        continue
      }
      // Later positions would move the rooms on from where the backup has them.
      guard path == folder.positions || (try? FileStatus(of: path)) == nil else { continue }
      let file = try AtomicFile(for: path)
      try eachPart(of: name, use: file.append)
      try file.publish(as: path)
    }
    // Debian's SQLite would otherwise overwrite every page that it frees.
    try sql.script("PRAGMA secure_delete = OFF; DROP TABLE backup_files; VACUUM")
  }

  /// Nil if there is no such file.
  private static func open(_ path: Path) throws(Failure) -> File? {
    do {
      return try File(path)
    } catch {
      guard error.isMissing else {
        throw Failure("cannot read \(path.text.quoted): \(error.reason)")
      }
      return nil
    }
  }

  private func insert(_ file: File, as name: String) throws(Failure) {
    for (part, offset) in stride(from: 0, to: file.status.size, by: Self.partBytes).enumerated() {
      let bytes = try Failure.explaining("cannot read \(name.quoted)") { () throws(Failure) in
        try file.read(Self.partBytes, at: offset)
      }
      try insert(bytes, as: name, part: part)
    }
  }

  private func insert(_ bytes: [UInt8], as name: String, part: Int) throws(Failure) {
    try sql.run(
      "INSERT INTO backup_files VALUES (?, ?, ?, ?)", name, part, Digest(of: bytes).bytes, bytes)
  }

  private func eachPart(of name: String, use: ([UInt8]) throws(Failure) -> Void) throws(Failure) {
    for part in 0... {
      let row = try sql.first(
        "SELECT digest, bytes FROM backup_files WHERE name = ? AND part = ?", name, part
      ) { (digest: $0.blob(), bytes: $0.blob()) }
      guard let row else { return }
      guard Digest(of: row.bytes).bytes == row.digest else {
        throw Failure("its copy of \(name.quoted) is damaged")
      }
      try use(row.bytes)
    }
  }
}
