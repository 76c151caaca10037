import Glibc

/// Why something outside the program went wrong, as a phrase that fits after a colon.
package struct Failure: Error, Equatable, Sendable {
  package let reason: String
  /// The `errno`, if the system failed. Such a failure may be temporary, unlike a damaged file.
  package let code: Int32?

  package init(code: Int32) {
    let text = String(cString: strerror(code))
    reason = text.prefix(1).lowercased() + text.dropFirst()
    self.code = code
  }

  package init(_ reason: String, code: Int32? = nil) {
    self.reason = reason
    self.code = code
  }

  package var isForbidden: Bool { code == EACCES || code == EPERM }
  package var isMissing: Bool { code == ENOENT || code == ENOTDIR }
  package var isAddressInUse: Bool { code == EADDRINUSE }

  /// The error of this thread's last system call.
  package static var last: Failure { Failure(code: errno) }

  /// Runs `work`, and says what was being attempted if it fails.
  package static func explaining<Value>(
    _ attempt: @autoclosure () -> String, _ work: () throws(Failure) -> Value
  ) throws(Failure) -> Value {
    do {
      return try work()
    } catch {
      throw Failure("\(attempt()): \(error.reason)")
    }
  }
}
