import Core
import Posix
import Store

/// What the arguments of `tutti rooms` ask for.
struct RoomsRequest {
  let server: ServerAddress
  let authorities: Path?
  private let dataFolder: Path?

  init(_ given: [Path], defaultServer: String) throws(Problem) {
    let arguments = try Arguments(
      given, switches: ["--json"], valued: ["--server", "--data", "--ca-file"])
    guard arguments.words.isEmpty else {
      throw .usage("rooms takes only flags. Name a server with --server.")
    }
    guard let server = ServerAddress(arguments.values["--server"]?.text ?? defaultServer) else {
      throw .usage("A server's address looks like http://HOST:PORT, and this one does not.")
    }
    self.server = server
    (authorities, dataFolder) = (arguments.values["--ca-file"], arguments.values["--data"])
  }

  /// Unlike the server, this makes neither the data folder nor a token.
  func adminToken() throws(Problem) -> String {
    do throws(Failure) {
      if let value = Process.variable("TUTTI_ADMIN_TOKEN") {
        return try Failure.explaining("Cannot use TUTTI_ADMIN_TOKEN") { () throws(Failure) in
          try AdminToken.parse(value.bytes)
        }
      }
      let file = try DataFolder.path(given: dataFolder) / "admin-token"
      let attempt = "TUTTI_ADMIN_TOKEN is not set, and \(file.text.quoted) cannot be used"
      return try Failure.explaining(attempt) { () throws(Failure) in
        try AdminToken.parse(File(file).contents(limit: 4096))
      }
    } catch {
      throw Problem(code: "no_admin_token", message: error.reason + ".")
    }
  }
}
