import Glibc

/// A small file that is rewritten often. It is mapped into memory, so each write outlasts a crash at
/// once, and yet the kernel sends it to the disk only about twice a minute.
package final class MappedFile {
  private static let pageBytes = 4096

  package let size: Int
  private let memory: UnsafeMutableRawPointer
  /// The kernel copies each write from this socket pair into the mapping. So a full or failing disk
  /// gives an error, where a direct store would end the process with SIGBUS.
  private var ends: [Int32] = [-1, -1]

  /// Makes the file if it is missing, and gives it a whole number of pages.
  package init(_ path: Path, minSize: Int) throws(Failure) {
    let size = (minSize / Self.pageBytes + 1) * Self.pageBytes
    let descriptor = open(path.terminated, O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw .last }
    defer { close(descriptor) }
    guard ftruncate(descriptor, size) == 0,
      let memory = mmap(nil, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0),
      memory != MAP_FAILED
    else { throw .last }
    self.size = size
    self.memory = memory
    let kind = Int32(SOCK_DGRAM.rawValue | SOCK_CLOEXEC.rawValue)
    guard socketpair(AF_UNIX, kind, 0, &ends) == 0 else { throw .last }
  }

  deinit {
    munmap(memory, size)
    for end in ends { close(end) }
  }

  /// Overwrites the start of the file. `bytes` must fit.
  package func write(_ bytes: [UInt8]) throws(Failure) {
    for offset in stride(from: 0, to: min(bytes.count, size), by: Self.pageBytes) {
      let page = Array(bytes[offset...].prefix(Self.pageBytes))
      guard send(ends[0], page, page.count, 0) >= 0,
        recv(ends[1], memory + offset, Self.pageBytes, 0) >= 0
      else { throw .last }
    }
  }
}
