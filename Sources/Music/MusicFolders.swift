import Core
package import Library
package import Posix
package import Store

/// The folders that this run serves.
package struct MusicFolders: Sendable {
  /// Absolute, with no links in them.
  private(set) var paths: [Path] = []
  package private(set) var warnings: [String] = []
  package let demo: Path
  let excluded: [Path]

  /// A folder that has been served before may be away, on a drive that is not plugged in. A folder
  /// that has never been served is a mistake.
  package init(given: [Path], data: DataFolder, database: Database) throws(Failure) {
    demo = data.demoFolder
    excluded = data.ownFiles
    for folder in given {
      let trimmed = Path(bytes: Array(folder.bytes.split(separator: 47).joined(separator: [47])))
      let base = folder.isAbsolute ? Path("/") : (try? Folder.resolve(Path("."))) ?? Path(".")
      do throws(Failure) {
        _ = try Folder.visibleNames(in: folder)
        paths.append(try Folder.resolve(folder))
        database.remember(folder: base / trimmed, as: paths[paths.count - 1])
      } catch {
        let problem = "read the music folder \(folder.text.quoted): \(error.reason)"
        guard let known = database.knownFolder(base / trimmed) else {
          throw Failure("cannot \(problem)")
        }
        paths.append(known)
        warnings.append("Cannot \(problem). Its tracks keep their places until it is back.")
      }
    }
    if given.isEmpty { paths = [demo] }
  }

  package var isDemo: Bool { paths == [demo] }

  package func serves(_ file: LibraryFile) -> Bool {
    // A track keeps its old folder until a scan has met it in the one that now holds it.
    file.owner != nil || paths.contains(file.folder)
      || paths.contains { file.location.isInside($0) }
  }

  /// The first scan would mark such a file as missing too, but it must not be listed until then.
  func hidingIfUnserved(_ file: SharedFile) -> SharedFile {
    guard file.value.isInLibrary, !serves(file.value) else { return file }
    var hidden = file.value
    hidden.missingSince = Process.secondsSince1970
    return SharedFile(hidden)
  }
}
