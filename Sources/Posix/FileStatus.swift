import Glibc

/// Tells one version of a file's contents from the next. It survives a rename and a remount.
package struct FileStamp: Hashable, Sendable {
  package let size: Int
  /// In nanoseconds since 1970.
  package let modified: Int

  package init(size: Int, modified: Int) {
    self.size = size
    self.modified = modified
  }
}

package struct FileStatus: Hashable, Sendable {
  /// The same for every name of one file.
  package struct Identity: Hashable, Sendable {
    let device: UInt64
    let inode: UInt64
  }

  package let identity: Identity
  package let stamp: FileStamp
  /// When anything about the file last changed. Unlike `modified`, no tag editor can set it back.
  package let touched: Int
  package let isFolder: Bool
  package let isRegularFile: Bool
  package let owner: UInt32
  /// Users other than its owner may read or enter it.
  package let isShared: Bool

  package var size: Int { stamp.size }

  /// Follows symbolic links.
  package init(of path: Path) throws(Failure) {
    var status = stat()
    guard stat(path.terminated, &status) == 0 else { throw .last }
    self.init(status)
  }

  package static func isLink(_ path: Path) -> Bool {
    var status = stat()
    return lstat(path.terminated, &status) == 0 && status.st_mode & S_IFMT == S_IFLNK
  }

  /// Whether `folder` is on another device than the folder that holds it. So is a link to another drive.
  package static func isMountPoint(_ folder: Path) -> Bool {
    guard let own = try? FileStatus(of: folder), let parent = folder.parent,
      let above = try? FileStatus(of: parent)
    else { return false }
    return own.identity.device != above.identity.device
  }

  package static func isReadable(_ path: Path) -> Bool { access(path.terminated, R_OK) == 0 }
  package static func isWritable(_ path: Path) -> Bool { access(path.terminated, W_OK) == 0 }

  init(_ status: stat) {
    func nanoseconds(_ time: timespec) -> Int { time.tv_sec &* 1_000_000_000 &+ time.tv_nsec }
    identity = Identity(device: UInt64(status.st_dev), inode: UInt64(status.st_ino))
    stamp = FileStamp(size: Int(status.st_size), modified: nanoseconds(status.st_mtim))
    touched = nanoseconds(status.st_ctim)
    isFolder = status.st_mode & S_IFMT == S_IFDIR
    isRegularFile = status.st_mode & S_IFMT == S_IFREG
    owner = status.st_uid
    isShared = status.st_mode & (S_IRWXG | S_IRWXO) != 0
  }
}
