import Glibc

/// A regular file, open for reading.
package final class File: Sendable {
  package let descriptor: Int32
  package let status: FileStatus

  package init(_ path: Path) throws(Failure) {
    // Without O_NONBLOCK, opening a named pipe would hang.
    let descriptor = open(path.terminated, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
    guard descriptor >= 0 else { throw .last }
    var raw = stat()
    guard fstat(descriptor, &raw) == 0, FileStatus(raw).isRegularFile else {
      close(descriptor)
      throw Failure("it is not a regular file")
    }
    self.descriptor = descriptor
    status = FileStatus(raw)
  }

  deinit { close(descriptor) }

  /// Fewer than `count` bytes only at the file's end.
  package func read(_ count: Int, at offset: Int = 0) throws(Failure) -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: count) { buffer, filled throws(Failure) in
      let bytes = UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: count)
      filled = try read(into: bytes, at: offset)
    }
  }

  /// Fills `buffer`, or at the file's end less of it. Returns how many bytes were read.
  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws(Failure)
    -> Int
  {
    var filled = 0
    while filled < buffer.count {
      let place = offset + filled
      let got = pread(
        descriptor, buffer.baseAddress?.advanced(by: filled), buffer.count - filled, place)
      guard got >= 0 else { throw .last }
      if got == 0 {
        // A network drive that has lost its server may report an end in the middle of a file.
        if place < status.size, place < currentStamp?.size ?? .max { throw Failure(code: EIO) }
        break
      }
      filled += got
    }
    return filled
  }

  /// Makes later reads go to the disk, and not to the page cache.
  package func dropCache() { posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED) }

  package func contents(limit: Int) throws(Failure) -> [UInt8] {
    guard status.size <= limit else { throw Failure("it is larger than \(limit) bytes") }
    return try read(status.size)
  }

  /// The file as it is now, which may differ from when it was opened.
  package var currentStamp: FileStamp? {
    var raw = stat()
    return fstat(descriptor, &raw) == 0 ? FileStatus(raw).stamp : nil
  }

  /// The file has been written to, deleted or replaced since it was opened. A rename does not count.
  package var hasChanged: Bool {
    var raw = stat()
    return fstat(descriptor, &raw) != 0 || FileStatus(raw).stamp != status.stamp
      || raw.st_nlink == 0
  }

  /// Replaces the file atomically. Only its owner can read the new one.
  package static func replace(_ path: Path, with bytes: [UInt8]) throws(Failure) {
    let file = try AtomicFile(for: path)
    try file.append(bytes)
    try file.publish(as: path)
  }

  /// Makes an empty file if there is none, and keeps it from other users either way.
  package static func makePrivate(_ path: Path) throws(Failure) {
    let descriptor = open(path.terminated, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw .last }
    fchmod(descriptor, 0o600)
    close(descriptor)
  }

  package static func rename(_ path: Path, to destination: Path) throws(Failure) {
    guard Glibc.rename(path.terminated, destination.terminated) == 0 else { throw .last }
    let folder = open((destination.parent ?? Path(".")).terminated, O_RDONLY | O_CLOEXEC)
    fsync(folder)
    close(folder)
  }

  package static func remove(_ path: Path) { unlink(path.terminated) }
}
