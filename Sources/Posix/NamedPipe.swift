import Glibc

/// The reading end of a named pipe, whose writers may come and go. One thread uses it.
package final class NamedPipe {
  package enum Event {
    case bytes([UInt8])
    /// Nothing came for a second.
    case idle
    case writerLeft
  }

  private let path: Path
  private var descriptor: Int32

  /// Makes the pipe if it is missing.
  package init(_ path: Path) throws(Failure) {
    self.path = path
    descriptor = try Self.open(path)
  }

  deinit { close(descriptor) }

  /// Blocks for up to a second.
  package func next(upTo count: Int) -> Event {
    var wanted = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
    guard poll(&wanted, 1, 1000) > 0 else {
      if isReplaced { reopen() }
      return .idle
    }
    var bytes = [UInt8](repeating: 0, count: count)
    let got = read(descriptor, &bytes, count)
    if got > 0 { return .bytes(Array(bytes.prefix(got))) }
    if got < 0, errno == EAGAIN { return .idle }
    // Once its writer has left, a descriptor is ready for ever.
    if !reopen() { sleep(1) }
    return .writerLeft
  }

  /// MPD deletes its pipe when it stops, and makes another.
  private var isReplaced: Bool {
    var (own, named) = (stat(), stat())
    return fstat(descriptor, &own) != 0 || stat(path.terminated, &named) != 0
      || own.st_ino != named.st_ino
  }

  /// The old end stays open meanwhile, so that a new writer always finds a reader.
  @discardableResult private func reopen() -> Bool {
    guard let fresh = try? Self.open(path) else { return false }
    close(exchange(&descriptor, with: fresh))
    return true
  }

  private static func open(_ path: Path) throws(Failure) -> Int32 {
    let isNew = mkfifo(path.terminated, 0o660) == 0
    guard isNew || errno == EEXIST else { throw .last }
    // The umask would keep out a player that runs as another user of the group.
    if isNew { chmod(path.terminated, 0o660) }
    var status = stat()
    guard stat(path.terminated, &status) == 0 else { throw .last }
    guard status.st_mode & S_IFMT == S_IFIFO else { throw Failure("it is not a named pipe") }
    let descriptor = Glibc.open(path.terminated, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
    guard descriptor >= 0 else { throw .last }
    return descriptor
  }
}
