import Core
package import Posix
import Transport

/// `tutti remote` and `tutti rooms`, from their arguments to their exit status.
package enum RemoteControl {
  /// The address of the server that `tutti serve` would start in this environment.
  private static var localServer: String {
    func setting(_ flag: String) -> String? { Process.setting(flag)?.text }
    let isSecure = setting("--tls-cert") != nil && setting("--tls-port") == nil
    if isSecure, let url = setting("--public-url") { return url }
    let host =
      setting("--host").flatMap { ["0.0.0.0", "::"].contains($0) ? nil : $0 } ?? "127.0.0.1"
    return ServerAddress.origin(isSecure: isSecure, host: host)
      + ":\(setting("--port") ?? String(ServerAddress.usualPort))"
  }

  package static func remote(_ arguments: [Path]) -> Int32 {
    run(arguments) { terminal throws(RemoteError) in
      let request = try RemoteRequest(arguments, defaultLink: Process.variable("TUTTI_LINK")?.text)
      terminal.secret = request.link.key
      let api = try API(
        request.link.server, key: request.link.key, authorities: request.caFile)
      let house = RemoteHouse(api: api, linkedPath: request.link.roomPath, named: request.roomName)
      switch request.action {
      case .once(let command): terminal.show(try house.room().perform(command))
      case .house(let command): terminal.show(try house.perform(command))
      case .watch:
        var watch = Watch(
          try house.room(), link: request.link, authorities: request.caFile, on: terminal)
        try watch.run()
      }
    }
  }

  package static func rooms(_ arguments: [Path]) -> Int32 {
    run(arguments) { terminal throws(RemoteError) in
      let request = try RoomsRequest(arguments, defaultServer: localServer)
      let token = try request.adminToken()
      terminal.secret = token
      let api = try API(request.server, key: token, authorities: request.caFile)
      let list = try RoomList(from: api)
      let server = list.sharedAddress(of: request.server, from: api)
      terminal.show(list.report(server: server, secondsSince1970: Process.secondsSince1970))
    }
  }

  private static func run(_ arguments: [Path], _ work: (inout Terminal) throws(RemoteError) -> Void)
    -> Int32
  {
    Terminal.surviveClosedPipes()
    var terminal = Terminal(printsJSON: Arguments.requestsJSON(arguments))
    do {
      try work(&terminal)
      return 0
    } catch {
      terminal.show(error)
      return error.exitStatus
    }
  }
}
