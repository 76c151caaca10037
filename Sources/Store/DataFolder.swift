import Core
import Crypto
package import Posix

/// What the server keeps between runs.
package struct DataFolder: Sendable {
  private let path: Path

  /// `$XDG_DATA_HOME/tutti`, or `~/.local/share/tutti`.
  package static var standardPath: Path? {
    let base =
      Process.variable("XDG_DATA_HOME") ?? Process.variable("HOME").map { $0 / ".local/share" }
    return base.map { $0 / "tutti" }
  }

  /// Makes the folder if it is missing.
  package init(_ path: Path) throws(Failure) {
    self.path = try Failure.explaining("cannot use the data folder \(path.text.quoted)") {
      () throws(Failure) in
      try Folder.create(path)
      return try Folder.resolve(path)
    }
  }

  package var demoFolder: Path { path / "demo" }

  /// The token in the file `admin-token`, which is made on first use.
  package func adminToken() throws(Failure) -> String {
    let file = path / "admin-token"
    return try Failure.explaining("cannot use the admin token in \(file.text.quoted)") {
      () throws(Failure) in
      if (try? FileStatus(of: file)) == nil {
        try File.replace(file, with: Array((Secret.key() + "\n").utf8))
      }
      return try AdminToken.parse(File(file).contents(limit: 4096))
    }
  }
}
