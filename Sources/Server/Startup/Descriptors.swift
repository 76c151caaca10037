import Core
import Posix

/// How the limit on open files is shared out.
enum Descriptors {
  /// libwebsockets sizes its tables by the limit, so it is raised only as far as is useful.
  private static let minWanted = 65_536
  /// Kept back for the server itself, and for the files and the helper that each room has open.
  private static let own = 96
  private static let perRoom = 4

  static let advice = "Raise the hard limit: ulimit -Hn, or LimitNOFILE in a systemd unit."

  /// Returns how many connections there is room for. Some descriptors are kept back for music and
  /// the database, so that a crowd cannot stop a room.
  static func claim(for limits: Limits) -> Int {
    Process.setOpenFileLimit(to: max(minWanted, 2 * limits.listenersPerRoom))
    let all = Process.openFileLimit
    return max(all - own - min(limits.speakers + perRoom * limits.rooms, all / 4), 1)
  }

  /// A relay opens no music, and so keeps back only its own.
  static func claimForRelay() -> Int {
    Process.setOpenFileLimit(to: minWanted)
    return max(Process.openFileLimit - own, 1)
  }
}
