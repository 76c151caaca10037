import Core
import Glibc
import Posix
import Wire

/// A command's result, both as lines of text and as JSON.
struct Report: Equatable {
  /// Any text from a server has been through `plainLine`.
  let lines: [String]
  let json: JSON
}

/// Prints results and errors.
struct Terminal {
  /// Redacting a shorter secret would garble the words that happen to contain it.
  private static let minSecretLength = 6

  let printsJSON: Bool
  /// The key or token. It is redacted from errors, even if a server repeats it.
  var secret: String?

  /// The reader of standard output has exited, as `head` does.
  static var isClosed: Bool {
    var output = pollfd(fd: STDOUT_FILENO, events: 0, revents: 0)
    return poll(&output, 1, 0) > 0
  }

  /// A server that hangs up in mid-request must not end the process without a message.
  static func surviveClosedPipes() { signal(SIGPIPE, SIG_IGN) }

  /// For a command whose usual end is Ctrl-C. Output is unbuffered, so none is lost.
  static func succeedOnInterrupt() {
    for number in [SIGINT, SIGTERM] { signal(number) { _ in _exit(0) } }
  }

  static func pause(for span: TimeSpan) { usleep(UInt32(clamping: span.nanoseconds / 1000)) }

  /// Escapes what JSON allows in a string but a terminal would obey.
  static func line(of json: JSON) -> String {
    var line = ""
    for scalar in String(decoding: json.bytes, as: UTF8.self).unicodeScalars {
      switch scalar.value {
      case 0x7F...0x9F: line += "\\u00" + String(scalar.value, radix: 16)
      case 0x2028...0x202E, 0x2066...0x2069: line += "\\u" + String(scalar.value, radix: 16)
      default: line.unicodeScalars.append(scalar)
      }
    }
    return line
  }

  func show(_ report: Report) {
    for line in printsJSON ? [Self.line(of: report.json)] : report.lines { Process.print(line) }
  }

  func show(_ problem: RemoteError) { warn(of: problem) { ["error": $0] } }

  /// Reports an error after which the command carries on.
  func showOutage(_ problem: RemoteError, retryingIn wait: TimeSpan) {
    warn(of: problem, adding: " Trying again.") {
      ["event": "disconnected", "error": $0, "retryIn": JSON(wait.seconds)]
    }
  }

  private func warn(of problem: RemoteError, adding advice: String = "", wrap: (JSON) -> JSON) {
    var problem = problem
    if let secret, secret.count >= Self.minSecretLength {
      problem.message = problem.message.replacing(secret, with: "[key]")
    }
    if printsJSON {
      Process.print(Self.line(of: wrap(problem.json)))
    } else {
      let sentence = problem.message.plainLine(limit: 1000)
      Process.print("tutti: \(sentence)\(advice)", toStandardError: true)
    }
  }
}
