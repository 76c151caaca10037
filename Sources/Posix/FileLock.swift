import Glibc

package enum FileLock {
  /// Holds the lock until this process ends, however it ends. Returns false if another has it.
  package static func take(_ path: Path) throws(Failure) -> Bool {
    let descriptor = open(path.terminated, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw .last }
    if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { return true }
    let failure = Failure.last
    close(descriptor)
    guard failure.code == EWOULDBLOCK else { throw failure }
    return false
  }

  /// Whether another process holds the lock. The file is not created.
  package static func isTaken(_ path: Path) -> Bool {
    guard let file = try? File(path) else { return false }
    return withExtendedLifetime(file) { flock(file.descriptor, LOCK_SH | LOCK_NB) != 0 }
  }
}
