package import Posix

extension Failure {
  /// Runs `work`, and returns how it failed, or nil.
  package static func catching(_ work: () throws(Failure) -> Void) -> Failure? {
    do {
      try work()
      return nil
    } catch {
      return error
    }
  }
}
