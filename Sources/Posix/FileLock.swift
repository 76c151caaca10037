import Glibc

package enum FileLock {
  /// A process that is killed while it starts a child leaves the lock with that child, until the
  /// child has loaded its program. So a lock that is taken is tried again for two seconds.
  private static let maxAttempts = 40
  private static let retryMicroseconds: UInt32 = 50_000

  /// Holds the lock until this process ends, however it ends. Returns false if another has it.
  package static func take(_ path: Path) throws(Failure) -> Bool {
    let descriptor = open(path.terminated, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw .last }
    for _ in 1...maxAttempts {
      if flock(descriptor, LOCK_EX | LOCK_NB) == 0 { return true }
      let failure = Failure.last
      guard failure.code == EWOULDBLOCK else {
        close(descriptor)
        throw failure
      }
      usleep(retryMicroseconds)
    }
    close(descriptor)
    return false
  }

  /// Whether another process holds the lock. The file is not created.
  package static func isTaken(_ path: Path) -> Bool {
    guard let file = try? File(path) else { return false }
    return withExtendedLifetime(file) { flock(file.descriptor, LOCK_SH | LOCK_NB) != 0 }
  }
}
