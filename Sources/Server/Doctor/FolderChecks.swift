import Core
import Library
import Posix
import Store

/// The page and the music.
struct FolderChecks {
  private static let accessAdvice =
    "Let the server's user read it and enter every folder above it, with chmod, setfacl or a group."

  let configuration: Configuration
  let data: DataFolder

  var all: [() -> [Diagnosis]] { [page, music] }

  private func page() -> [Diagnosis] {
    do {
      _ = try StaticFiles.read(folder: configuration.pageFolder)
      return [.ok("the page is in place")]
    } catch {
      return [.problem(error.reason, fix: "Install Tutti again, or correct --public.")]
    }
  }

  private func music() -> [Diagnosis] {
    guard !configuration.folders.isEmpty else {
      return [
        .warning(
          "no music folder is given, so the demo tunes will play",
          fix: "Name one after the command, or in TUTTI_FOLDERS.")
      ]
    }
    var folderCount = 0
    let found = configuration.folders.map { examine($0, countingFolders: &folderCount) }
    guard let most = FolderWatch.maxFolders, folderCount > most else { return found }
    return found + [
      .warning(
        "only \(most) of \(folderCount) folders can be watched, so new music may show late",
        fix: "Run: sysctl fs.inotify.max_user_watches=\(2 * folderCount)")
    ]
  }

  private func examine(_ folder: Path, countingFolders folderCount: inout Int) -> Diagnosis {
    let name = "the music folder \(folder.text.quoted)"
    do {
      _ = try Folder.visibleNames(in: folder)
    } catch {
      return .problem(
        "cannot read \(name): \(error.reason)",
        fix: error.isForbidden ? Self.accessAdvice : "Correct the path, or mount its drive.")
    }
    var walk = FolderWalk(excluding: data.ownFiles)
    var files = 0
    var closed: [Path] = []
    walk.walk(folder) { stop in
      switch stop {
      case .folder: folderCount += 1
      case .file(let file, _, _) where FileStatus.isReadable(folder / file): files += 1
      case .file(let file, _, _), .unreadable(let file, _): closed.append(file)
      }
    }
    if let first = closed.first {
      return .warning(
        "\(name) has \(closed.count.of("item")) that cannot be read, such as \(first.text.quoted)",
        fix: Self.accessAdvice)
    }
    guard files > 0 else {
      return .warning("\(name) is empty", fix: "Put music in it, or mount its drive.")
    }
    return .ok("\(name) holds \(files.of("file"))")
  }
}
