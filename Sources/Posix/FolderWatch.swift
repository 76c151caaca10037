import Glibc

/// Notices changes in folders, through inotify. It is a hint only: network drives report nothing,
/// and the system limits how many folders can be watched.
package final class FolderWatch: Sendable {
  private let descriptor = inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC))

  /// The system's limit on watched folders, for each user.
  package static var maxFolders: Int? {
    let digits = try? File(Path("/proc/sys/fs/inotify/max_user_watches")).read(32).prefix {
      $0 > 32
    }
    return digits.flatMap { Int(String(decoding: $0, as: UTF8.self)) }
  }

  package init() {}

  deinit { close(descriptor) }

  package func add(_ folder: Path) {
    let events = IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ATTRIB
    inotify_add_watch(descriptor, folder.terminated, UInt32(events))
  }

  /// Whether anything has happened since the last call. It never waits.
  package func takeChanges() -> Bool {
    withUnsafeTemporaryAllocation(byteCount: 16_384, alignment: 8) { buffer in
      var reads = 0
      while reads < 64, read(descriptor, buffer.baseAddress, buffer.count) > 0 { reads += 1 }
      return reads > 0
    }
  }
}
