import Core
import Posix
import Transport

/// A port to listen on, and the flag that sets it.
struct Port {
  let number: Int
  let flag: String

  @MainActor func listen(on host: String?) throws(Failure) -> TCPListener {
    do {
      return try TCPListener(host: host, port: number)
    } catch {
      let place = "port \(number)" + (host.map { " of \($0.quoted)" } ?? "")
      throw Failure("cannot listen on \(place) (see \(flag)): \(error.reason)", code: error.code)
    }
  }
}
