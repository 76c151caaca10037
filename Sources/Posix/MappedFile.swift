import Glibc

/// A small file that is rewritten often. It is mapped into memory, so each write outlasts a crash at
/// once, and yet the kernel sends it to the disk only about twice a minute.
package final class MappedFile {
  private let size: Int
  private let memory: UnsafeMutableRawPointer
  /// The kernel copies each write from this socket pair into the mapping. So a full or failing disk
  /// gives an error, where a direct store would end the process with SIGBUS.
  private var ends: [Int32] = [-1, -1]

  /// Makes the file if it is missing, and keeps what it holds.
  package init(_ path: Path, size: Int) throws(Failure) {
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

  package func write(_ bytes: [UInt8]) throws(Failure) {
    guard send(ends[0], bytes, bytes.count, 0) >= 0, recv(ends[1], memory, size, 0) >= 0 else {
      throw .last
    }
  }
}
