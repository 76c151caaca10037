import Core
import Posix
import Store

/// The data folder, and the database in it.
struct DataChecks {
  private static let minFreeMebibytes = 512
  private static let restoreAdvice =
    "Stop the server, and restore a backup or move tutti.db* aside to start afresh."

  let data: DataFolder

  var all: [() -> [Diagnosis]] { [folder, space, adminToken, database] }

  private var name: String { "the data folder \(data.path.text.quoted)" }

  /// The folder itself, or the one that it would be made in.
  private var nearest: Path {
    sequence(first: data.path, next: \.parent).first(where: Self.exists) ?? Path(".")
  }

  private func folder() -> [Diagnosis] {
    let needed = [nearest] + data.ownFiles.filter(Self.exists)
    guard let status = try? FileStatus(of: nearest), status.isFolder else {
      return [.problem("\(nearest.text.quoted) is not a folder", fix: "Name another with --data.")]
    }
    if let closed = needed.first(where: { !FileStatus.isWritable($0) }) {
      return [
        .problem(
          "\(name) needs \(closed.text.quoted), which this user cannot write to",
          fix:
            "Run this as the server's user. Or give it the folder with chown -R, or change --data.")
      ]
    }
    guard nearest == data.path else { return [.ok("\(name) will be made")] }
    if Process.user == 0, status.owner != 0 {
      return [
        .warning(
          "\(name) is another user's, and root can read what that user may not",
          fix: "Run this as that user: sudo -u '#\(status.owner)' tutti doctor ...")
      ]
    }
    guard (try? FileStatus(of: data.adminTokenFile).isShared) != true || !status.isShared else {
      return [.warning("other users can read the admin token", fix: "Run chmod 700 on \(name).")]
    }
    return [.ok("\(name) is writable" + (data.isInUse ? ", and a server is using it" : ""))]
  }

  private func space() -> [Diagnosis] {
    guard let free = (try? Folder.freeBytes(in: nearest)).map({ $0 >> 20 }) else { return [] }
    let finding = "its disk has \(free) MiB free"
    guard free < Self.minFreeMebibytes else { return [.ok(finding)] }
    return [.warning(finding, fix: "Make room, or lower --cache-mib and --total-quota-mib.")]
  }

  private func adminToken() -> [Diagnosis] {
    guard Self.exists(data.adminTokenFile) || Process.variable("TUTTI_ADMIN_TOKEN") != nil else {
      return []
    }
    do {
      _ = try data.adminToken(makingOne: false)
      return []
    } catch {
      return [.problem(error.reason, fix: "Correct it, or remove it to get a new one.")]
    }
  }

  private func database() -> [Diagnosis] {
    guard Self.exists(data.database) else { return [.ok("there is no database yet")] }
    let name = "the database \(data.database.text.quoted)"
    // The folder's check has said so, and the advice for damage would be wrong.
    guard FileStatus.isWritable(data.database), FileStatus.isWritable(data.path) else { return [] }
    do {
      switch try DatabaseHealth(of: data) {
      case .sound: return [.ok("\(name) is sound")]
      case .dueForUpgrade: return [.ok("\(name) is sound, and will be upgraded")]
      case .tooNew:
        return [.problem("\(name) is from a newer Tutti", fix: "Upgrade, or restore a backup.")]
      case .damaged(let detail):
        return [
          .problem("\(name) is damaged: \(detail.plainLine(limit: 200))", fix: Self.restoreAdvice)
        ]
      }
    } catch {
      return [
        .problem(
          "cannot read \(name): \(error.reason)",
          fix: "Check the disk, and that no other program has it locked. If it is damaged: "
            + Self.restoreAdvice)
      ]
    }
  }

  private static func exists(_ path: Path) -> Bool { (try? FileStatus(of: path)) != nil }
}
