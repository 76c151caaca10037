import Glibc

package struct FileStatus: Hashable, Sendable {
  /// The same for every name of one file.
  package struct Identity: Hashable, Sendable {
    let device: UInt64
    let inode: UInt64
  }

  package let identity: Identity
  package let size: Int
  package let isFolder: Bool
  package let isRegularFile: Bool
  /// Here so that a rewritten file's status differs from its old one.
  private let modified: [Int]

  /// Follows symbolic links.
  package init(of path: Path) throws(Failure) {
    var status = stat()
    guard stat(path.terminated, &status) == 0 else { throw .last }
    self.init(status)
  }

  init(_ status: stat) {
    identity = Identity(device: UInt64(status.st_dev), inode: UInt64(status.st_ino))
    size = Int(status.st_size)
    isFolder = status.st_mode & S_IFMT == S_IFDIR
    isRegularFile = status.st_mode & S_IFMT == S_IFREG
    modified = [status.st_mtim.tv_sec, status.st_mtim.tv_nsec]
  }
}
