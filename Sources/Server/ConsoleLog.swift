import Core
import Feeds
import Posix
import Runtime
import Synchronization
import Wire

extension LogLevel {
  /// The level's number in syslog, where graver ones are lower.
  fileprivate var priority: Int {
    switch self {
    case .debug: 7
    case .info: 6
    case .warning: 4
    case .error: 3
    }
  }
}

package enum LogFormat: String, CaseIterable, Sendable {
  case text, json
}

/// Prints the log from a thread of its own, so that a stalled terminal cannot stop the music.
final class ConsoleLog: Log {
  /// Later lines are dropped while this many wait.
  private static let maxWaiting = 1000

  /// systemd sets this for a service. A desktop's shells inherit it, so it does not prove where the output goes.
  private static let journal = Process.variable("JOURNAL_STREAM")?.text

  /// systemd's journal stamps lines itself, and reads their priority from a prefix.
  private let isJournal = journal != nil && journal == Process.outputIdentity
  private let least: LogLevel
  private let format: LogFormat
  private let thread: WorkerThread
  private let waiting = Atomic(0)

  init(level: LogLevel, format: LogFormat) throws(Failure) {
    least = level
    self.format = format
    thread = try WorkerThread()
  }

  /// The output is stored rather than watched, so no key belongs in it. A pipe may lead to
  /// systemd's journal.
  var isKept: Bool { format == .json || (Self.journal != nil && !Process.printsToTerminal) }

  func write(
    _ level: LogLevel, _ event: String, room: RoomID?, _ message: @autoclosure () -> String
  ) {
    guard level.priority <= least.priority else { return }
    let date = isoDate(Process.secondsSince1970)
    let sentence = message().plainLine(limit: 2000)
    if format == .json {
      let fields: JSON = [
        "time": JSON(date), "level": JSON(level.rawValue), "event": JSON(event),
        "room": JSON(room?.text), "message": JSON(sentence),
      ]
      return print(String(decoding: fields.bytes, as: UTF8.self))
    }
    let head = isJournal ? "<\(level.priority)>" : "\(date) \(level.rawValue) "
    print(head + (room.map { "[\($0.text)] " } ?? "") + sentence)
  }

  /// Prints text as it is, for someone at the terminal.
  func print(_ text: String) {
    guard waiting.load(ordering: .relaxed) < Self.maxWaiting else { return }
    waiting.add(1, ordering: .relaxed)
    thread.run {
      Process.print(text)
      self.waiting.subtract(1, ordering: .relaxed)
    }
  }
}
