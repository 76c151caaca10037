package import Posix

/// Walks music folders in natural order, following symbolic links. It changes nothing on disk.
package struct FolderWalk {
  /// Something that the walk has found.
  package enum WalkEntry {
    case folder(Path)
    case file(name: Path, FileStatus, in: FolderContents)
    case unreadable(name: Path, Failure)
  }

  private static let maxDepth = 64
  /// Drives' and NAS boxes' own folders, which hold deleted files and thumbnails.
  private static let ignoredFolders = Set(
    ["$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle", "lost+found", "__MACOSX"]
      .map(Path.init))

  /// The files and folders visited, so that loops of links end and a file that is reached twice is
  /// listed once.
  private var seen: Set<FileStatus.Identity>
  /// Symbolic links still to follow. They go last, so that a file is known by its real name if it
  /// has one.
  private var links: ArraySlice<(name: Path, depth: Int, parent: FolderContents?)> = []

  package init(excluding folders: [Path] = []) {
    seen = Set(folders.compactMap { try? FileStatus(of: $0).identity })
  }

  /// Calls `visit` for everything under `root / name`. File names are relative to `root`.
  package mutating func walk(_ root: Path, from name: Path = Path(""), visit: (WalkEntry) -> Void) {
    links = [(name, 0, nil)]
    while let (name, depth, parent) = links.popFirst() {
      walk(root, name: name, depth: depth, parent: parent, visit: visit)
    }
  }

  private mutating func walk(
    _ root: Path, name: Path, depth: Int, parent: FolderContents?, visit: (WalkEntry) -> Void
  ) {
    do throws(Failure) {
      let status = try FileStatus(of: root / name)
      guard !seen.contains(status.identity) else { return }
      seen.insert(status.identity)
      if status.isRegularFile {
        let folder = parent ?? FolderContents(root: root, name: Path(""), children: [], parent: nil)
        visit(.file(name: name, status, in: folder))
      }
      guard status.isFolder else { return }
      guard depth < Self.maxDepth else { throw Failure("folders are nested too deep") }
      // The folder is reported before it is listed, so that a watch set on it misses nothing.
      visit(.folder(root / name))
      let children = try Folder.visibleNames(in: root / name).filter {
        !Self.ignoredFolders.contains($0)
      }
      .map { (order: NaturalOrder($0.text), name: name / $0) }.sorted { $0.order < $1.order }
      .map(\.name)
      let contents = FolderContents(root: root, name: name, children: children, parent: parent)
      for child in children {
        if FileStatus.isLink(root / child) {
          links.append((child, depth + 1, contents))
        } else {
          walk(root, name: child, depth: depth + 1, parent: contents, visit: visit)
        }
      }
    } catch {
      visit(.unreadable(name: name, error))
    }
  }
}
