package import Posix

/// The drive that holds a music file. It tells a drive that is away, which is worth waiting for,
/// from one bad file, which is not.
package struct Drive: Sendable {
  /// How many other files are tried before a read error is blamed on the drive.
  private static let samples = 4
  private static let maxDepth = 16

  /// The music folder, or else the deepest mount point in it that holds the file.
  private let root: Path
  private let isMountPoint: Bool
  private let file: Path

  /// `mountPoints` are the folders at which scans have found a drive.
  package init(holding file: LibraryFile, mountPoints: Set<Path>) {
    let mountPoint = mountPoints.filter(file.location.isInside).max {
      $0.bytes.count < $1.bytes.count
    }
    root = mountPoint ?? file.folder
    isMountPoint = mountPoint != nil
    self.file = file.location
  }

  /// Ask this after the file has failed. It reads the disk, and so may block.
  package func isAway() -> Bool {
    if isMountPoint, !FileStatus.isMountPoint(root) { return true }
    guard let names = try? Folder.visibleNames(in: root), !names.isEmpty else { return true }
    do {
      _ = try File(file)
    } catch {
      if error.isMissing || error.isForbidden { return false }
    }
    return !(0..<Self.samples).contains { _ in canReadAnotherFile() }
  }

  /// Reads a random place in a random file.
  private func canReadAnotherFile() -> Bool {
    var path = root
    for _ in 0..<Self.maxDepth {
      guard let names = try? Folder.visibleNames(in: path) else { break }
      guard let next = names.map({ path / $0 }).filter({ $0 != file }).randomElement() else {
        return false
      }
      path = next
    }
    guard let other = try? File(path), other.status.size > 0 else { return false }
    other.dropCache()
    return (try? other.read(1, at: .random(in: 0..<other.status.size))) != nil
  }
}
