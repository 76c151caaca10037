package import Core

package enum LogLevel: String, CaseIterable, Sendable {
  case debug, info, warning, error
}

/// Takes one line for each event, from any thread.
package protocol Log: Sendable {
  /// `event` is a name for programs, and `message` a sentence for people.
  func write(
    _ level: LogLevel, _ event: String, room: RoomID?, _ message: @autoclosure () -> String)
}

extension Log {
  package func write(_ level: LogLevel, _ event: String, _ message: @autoclosure () -> String) {
    write(level, event, room: nil, message())
  }
}
