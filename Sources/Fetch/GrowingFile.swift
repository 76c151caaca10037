import Glibc
import Posix

/// A private file that is only ever appended to, because decoders read it during the download.
final class GrowingFile {
  private(set) var size: Int
  private let reader: File
  private let descriptor: Int32
  private let path: Path
  private let reserve: Int

  /// `reserve` is how many bytes of the disk to leave free.
  init(_ path: Path, reserve: Int = 32 << 20) throws(Failure) {
    try File.makePrivate(path)
    reader = try File(path)
    descriptor = open(path.terminated, O_WRONLY | O_APPEND | O_CLOEXEC)
    guard descriptor >= 0 else { throw .last }
    size = reader.status.size
    self.path = path
    self.reserve = reserve
  }

  deinit { close(descriptor) }

  func holds(_ bytes: UnsafeRawBufferPointer, at offset: Int) throws(Failure) -> Bool {
    guard let start = bytes.baseAddress, !bytes.isEmpty else { return true }
    let stored = try reader.read(bytes.count, at: offset)
    return stored.count == bytes.count && memcmp(stored, start, bytes.count) == 0
  }

  func append(_ bytes: UnsafeRawBufferPointer) throws(Failure) {
    guard !bytes.isEmpty else { return }
    guard reader.currentStamp?.size == size else { throw Failure("something else changed it") }
    guard try Folder.freeBytes(in: path) >= reserve else {
      throw Failure("the disk has less than \(reserve >> 20) MiB free")
    }
    var rest = bytes
    while !rest.isEmpty {
      let written = write(descriptor, rest.baseAddress, rest.count)
      guard written >= 0 else { throw .last }
      size += written
      rest = UnsafeRawBufferPointer(rebasing: rest[written...])
    }
  }
}
