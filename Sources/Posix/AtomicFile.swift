import Glibc

/// A temporary file that only its owner can read. It is removed unless `publish` renames it.
package final class AtomicFile {
  package let path: Path
  private let descriptor: Int32
  private var isPublished = false

  package init(_ path: Path) throws(Failure) {
    descriptor = open(path.terminated, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw .last }
    self.path = path
  }

  /// Creates the file under a temporary name, in the folder of `destination`.
  package convenience init(for destination: Path) throws(Failure) {
    try self.init(Path(bytes: destination.bytes + ".\(getpid()).part".utf8))
  }

  deinit {
    if !isPublished { unlink(path.terminated) }
    close(descriptor)
  }

  package func append(_ bytes: [UInt8]) throws(Failure) {
    var rest = bytes[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 else { throw .last }
      rest = rest.dropFirst(written)
    }
  }

  package func flush() throws(Failure) {
    guard fsync(descriptor) == 0 else { throw .last }
  }

  /// Gives the file its real name, in a way that outlasts a power cut.
  package func publish(as destination: Path) throws(Failure) {
    try flush()
    try File.rename(path, to: destination)
    isPublished = true
  }
}
