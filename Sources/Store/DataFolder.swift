import Core
package import Crypto
package import Posix

/// The folder that holds what the server keeps between runs.
package struct DataFolder: Sendable {
  /// An upload's file has this ending until its track is in the database.
  package static let partialSuffix = ".part"
  private static let databaseName = "tutti.db"

  package let path: Path

  /// `given`, or else `$XDG_DATA_HOME/tutti` or `~/.local/share/tutti`.
  package static func path(given: Path?) throws(Failure) -> Path {
    let base =
      Process.variable("XDG_DATA_HOME") ?? Process.variable("HOME").map { $0 / ".local/share" }
    guard let path = given ?? base.map({ $0 / "tutti" }) else {
      throw Failure("HOME is not set, so name a data folder with --data")
    }
    return path
  }

  /// Refers to a folder that may be missing or in use, without creating anything.
  package init(unopened path: Path) {
    self.path = path
  }

  /// Makes the folder if it is missing.
  package init(_ path: Path) throws(Failure) {
    self.path = try Failure.explaining("cannot use the data folder \(path.text.quoted)") {
      () throws(Failure) in
      for name in ["uploads", "cache/episodes", "cache/pictures"] { try Folder.create(path / name) }
      return try Folder.resolve(path)
    }
  }

  package var demoFolder: Path { path / "demo" }
  package var uploads: Path { path / "uploads" }
  package var cache: Path { path / "cache" }
  package var selfSigned: Certificate {
    Certificate(chain: path / "self-signed.crt", key: path / "self-signed.key")
  }
  package var adminTokenFile: Path { path / "admin-token" }
  var sendspinKeyFile: Path { path / "sendspin-key" }
  var positions: Path { path / "positions" }
  package var database: Path { path / Self.databaseName }
  /// What restoring a backup has replaced.
  var replaced: Path { path / "replaced" }
  var databaseFiles: [Path] { ["", "-wal", "-shm"].map { path / (Self.databaseName + $0) } }
  var secretFiles: [Path] { [adminTokenFile, sendspinKeyFile, selfSigned.chain, selfSigned.key] }

  /// Whether the database has been cut to nothing. These other files are made only after a first
  /// start has filled the database.
  var hasEmptiedDatabase: Bool {
    (try? FileStatus(of: database))?.size == 0
      && [adminTokenFile, positions].contains { (try? FileStatus(of: $0)) != nil }
  }

  /// The paths that a scan must skip if the data folder lies in a music folder. A scan must not
  /// even open the database, as closing any descriptor of it would release SQLite's locks.
  package var ownFiles: [Path] {
    [demoFolder, uploads, cache, positions, replaced] + databaseFiles
  }

  package var isInUse: Bool { FileLock.isTaken(path / "lock") }

  /// Keeps other servers out for as long as this process lives.
  package func lock() throws(Failure) {
    try Failure.explaining("cannot use the data folder \(path.text.quoted)") { () throws(Failure) in
      guard try FileLock.take(path / "lock") else {
        throw Failure("another Tutti server is already using it (stop that one, or see --data)")
      }
    }
  }

  /// `TUTTI_ADMIN_TOKEN`, or else the one in the file `admin-token`.
  package func adminToken(makingOne: Bool) throws(Failure) -> String {
    if let value = Process.variable("TUTTI_ADMIN_TOKEN") {
      return try Failure.explaining("cannot use TUTTI_ADMIN_TOKEN") { () throws(Failure) in
        try AdminToken.parse(value.bytes)
      }
    }
    let file = adminTokenFile
    return try Failure.explaining("cannot use the admin token in \(file.text.quoted)") {
      () throws(Failure) in
      if makingOne, (try? FileStatus(of: file)) == nil {
        try File.replace(file, with: Array((Secret.key() + "\n").utf8))
      }
      return try AdminToken.parse(File(file).contents(limit: 4096))
    }
  }

  /// The key by which Sendspin devices know this server. It is made if there is none.
  package func sendspinKey() throws(Failure) -> X25519Key {
    let file = sendspinKeyFile
    return try Failure.explaining("cannot use the key in \(file.text.quoted)") {
      () throws(Failure) in
      if (try? FileStatus(of: file)) == nil {
        try File.replace(file, with: Array((Base64.encode(X25519Key().secret) + "\n").utf8))
      }
      guard let key = try Base64.decode(File(file).contents(limit: 4096)).flatMap(X25519Key.init)
      else {
        throw Failure("it is damaged, so restore it from a backup, or delete it and pair again")
      }
      return key
    }
  }
}
