import Core
import Transport
import Wire

/// Why a command failed. Unlike a `Refusal`, it can hold a code from a newer server.
struct RemoteError: Error, Equatable {
  let code: String
  /// A sentence. It may hold control characters from a server.
  var message: String
  var retryAfter: TimeSpan?
  var exitStatus: Int32 = 1

  /// Never quote an argument here: one in the wrong place may be a link or a key.
  static func usage(_ message: String) -> RemoteError {
    RemoteError(code: "usage", message: message, exitStatus: 2)
  }

  static func unreachable(_ server: ServerAddress, because reason: String) -> RemoteError {
    RemoteError(code: "unreachable", message: "No usable answer from \(server.url): \(reason).")
  }

  static func badAnswer(_ message: String) -> RemoteError {
    RemoteError(code: "bad_answer", message: message)
  }

  var json: JSON {
    let error: JSON = ["code": JSON(code), "message": JSON(message)]
    return retryAfter.map { error.merged(with: ["retryAfter": JSON($0.seconds)]) } ?? error
  }
}

extension RemoteError {
  /// The refusal in a server's answer or socket message, if it holds one.
  init?(in answer: JSON) {
    guard let error = answer["error"], let code = error["code"]?.text else { return nil }
    let wait = error["retryAfter"] ?? answer["retryAfter"]
    self.init(
      code: code, message: error["message"]?.text ?? "The server refused: \(code).",
      retryAfter: wait?.number.flatMap(TimeSpan.init(seconds:)))
  }
}
