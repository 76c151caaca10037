import Glibc

/// A file of fixed size that holds the newest bytes of an endless stream. It has no name, so the
/// system frees it when the process ends, however that happens.
package final class RingFile: Sendable {
  package let capacity: Int
  private let descriptor: Int32

  package init(in folder: Path, capacity: Int) throws(Failure) {
    var name = (folder / "ring-XXXXXX").terminated
    descriptor = mkstemp(&name)
    guard descriptor >= 0 else { throw .last }
    unlink(name)
    _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
    self.capacity = capacity
  }

  deinit { close(descriptor) }

  /// `offset` counts in the stream. Returns false if the disk has refused.
  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int) -> Bool {
    pieces(of: bytes.count, at: offset).allSatisfy { range, place in
      pwrite(descriptor, bytes.baseAddress?.advanced(by: range.lowerBound), range.count, place)
        == range.count
    }
  }

  /// Bytes that cannot be read stay as they are.
  package func read(into bytes: UnsafeMutableRawBufferPointer, at offset: Int) {
    for (range, place) in pieces(of: bytes.count, at: offset) {
      _ = pread(descriptor, bytes.baseAddress?.advanced(by: range.lowerBound), range.count, place)
    }
  }

  /// The parts before and after the file's end, each with its place in the file.
  private func pieces(of count: Int, at offset: Int) -> [(range: Range<Int>, place: Int)] {
    let place = offset % capacity
    let split = min(count, capacity - place)
    return [(0..<split, place), (split..<count, 0)].filter { !$0.0.isEmpty }
  }
}
