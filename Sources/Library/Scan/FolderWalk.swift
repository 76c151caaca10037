package import Posix

/// Walks music folders in natural order, following symbolic links. It changes nothing on disk.
package struct FolderWalk {
  /// Something that the walk has found.
  package enum WalkEntry {
    case folder(Path)
    case file(name: Path, FileStatus, picture: LibraryFile.Picture?)
    case unreadable(name: Path, Failure)
  }

  private static let maxDepth = 64
  /// The names of cover pictures, the best first. Windows Media Player writes the last two.
  private static let coverNames = [
    "cover", "folder", "front", "album", "artwork", "albumart", "albumartsmall",
  ]
  private static let pictureExtensions = ["jpg", "jpeg", "png", "webp", "gif", "bmp"]
  /// Drives' and NAS boxes' own folders, which hold deleted files and thumbnails.
  private static let ignoredFolders = Set(
    ["$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle", "lost+found", "__MACOSX"]
      .map(Path.init))

  /// The files and folders visited, so that loops of links end and a file that is reached twice is
  /// listed once.
  private var seen: Set<FileStatus.Identity>
  /// Symbolic links still to follow. They go last, so that a file is known by its real name if it
  /// has one.
  private var links: ArraySlice<(name: Path, depth: Int, picture: LibraryFile.Picture?)> = []

  package init(excluding folders: [Path] = []) {
    seen = Set(folders.compactMap { try? FileStatus(of: $0).identity })
  }

  /// Calls `visit` for everything under `root / name`. File names are relative to `root`.
  package mutating func walk(_ root: Path, from name: Path = Path(""), visit: (WalkEntry) -> Void) {
    links = [(name, 0, nil)]
    while let (name, depth, picture) = links.popFirst() {
      walk(root, name: name, depth: depth, picture: picture, visit: visit)
    }
  }

  private mutating func walk(
    _ root: Path, name: Path, depth: Int, picture: LibraryFile.Picture?, visit: (WalkEntry) -> Void
  ) {
    do throws(Failure) {
      let status = try FileStatus(of: root / name)
      guard !seen.contains(status.identity) else { return }
      seen.insert(status.identity)
      if status.isRegularFile { visit(.file(name: name, status, picture: picture)) }
      guard status.isFolder else { return }
      guard depth < Self.maxDepth else { throw Failure("folders are nested too deep") }
      // The folder is reported before it is listed, so that a watch set on it misses nothing.
      visit(.folder(root / name))
      let children = try Folder.visibleNames(in: root / name).filter {
        !Self.ignoredFolders.contains($0)
      }
      .map { (order: NaturalOrder($0.text), name: name / $0) }.sorted { $0.order < $1.order }
      .map(\.name)
      let cover = Self.cover(among: children, in: root) ?? (name.isDiscFolder ? picture : nil)
      for child in children {
        if FileStatus.isLink(root / child) {
          links.append((child, depth + 1, cover))
        } else {
          walk(root, name: child, depth: depth + 1, picture: cover, visit: visit)
        }
      }
    } catch {
      visit(.unreadable(name: name, error))
    }
  }

  /// The folder's cover. Only a picture that is named as a cover counts, as any other might be
  /// private.
  private static func cover(among names: [Path], in root: Path) -> LibraryFile.Picture? {
    let ranked = names.compactMap { name -> (rank: Int, name: Path)? in
      let (stem, suffix) = name.stemAndExtension
      guard pictureExtensions.contains(suffix) else { return nil }
      let lower = stem.lowercased()
      let isLarge = lower.hasPrefix("albumart_") && lower.hasSuffix("large")
      return coverNames.firstIndex(of: isLarge ? "albumart" : lower).map { ($0, name) }
    }
    for (_, name) in ranked.sorted(by: { $0.rank < $1.rank }) {
      guard let status = try? FileStatus(of: root / name), status.isRegularFile, status.size > 0
      else { continue }
      return LibraryFile.Picture(name: name, modified: status.stamp.modified)
    }
    return nil
  }
}
