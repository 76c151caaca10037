import Core
import Posix
import Store
import Transport

/// What the arguments of `tutti rooms` ask for.
struct RoomsRequest {
  let server: ServerAddress
  let caFile: Path?
  private let dataFolder: Path?

  init(_ given: [Path], defaultServer: String) throws(RemoteError) {
    let arguments = try Arguments(
      remote: given, switches: ["--json"], valued: ["--server", "--data", "--ca-file"])
    guard arguments.operands.isEmpty else {
      throw .usage("rooms takes only flags. Name a server with --server.")
    }
    guard let server = ServerAddress(arguments.value(of: "--server")?.text ?? defaultServer) else {
      throw .usage("A server's address looks like http://HOST:PORT, and this one does not.")
    }
    self.server = server
    caFile = arguments.value(of: "--ca-file")
    dataFolder = arguments.value(of: "--data")
  }

  /// Reads the token. Unlike the server, it creates neither the data folder nor a token.
  func adminToken() throws(RemoteError) -> String {
    do throws(Failure) {
      return try DataFolder(unopened: DataFolder.path(given: dataFolder)).adminToken(
        makingOne: false)
    } catch {
      throw RemoteError(
        code: "no_admin_token",
        message: "Give the server's --data, or set TUTTI_ADMIN_TOKEN: \(error.reason).")
    }
  }
}
