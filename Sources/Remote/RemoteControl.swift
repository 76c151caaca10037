import Core
package import Posix

/// `tutti remote` and `tutti rooms`, from their arguments to their exit status.
package enum RemoteControl {
  package static let defaultServer = "http://127.0.0.1:8440"

  package static func remote(_ arguments: [Path]) -> Int32 {
    run(arguments) { terminal throws(Problem) in
      let request = try RemoteRequest(arguments, defaultLink: Process.variable("TUTTI_LINK")?.text)
      terminal.secret = request.link.key
      let api = try API(
        request.link.server, key: request.link.key, authorities: request.authorities)
      let room = RemoteRoom(api: api, path: request.link.roomPath)
      switch request.action {
      case .once(let errand): terminal.show(try room.perform(errand))
      case .watch:
        var watch = Watch(room, link: request.link, authorities: request.authorities, on: terminal)
        try watch.run()
      }
    }
  }

  package static func rooms(_ arguments: [Path]) -> Int32 {
    run(arguments) { terminal throws(Problem) in
      let server = Process.variable("TUTTI_SERVER")?.text ?? defaultServer
      let request = try RoomsRequest(arguments, defaultServer: server)
      let token = try request.adminToken()
      terminal.secret = token
      let api = try API(request.server, key: token, authorities: request.authorities)
      let list = try RoomList(from: api)
      terminal.show(list.report(server: request.server, secondsSince1970: Process.secondsSince1970))
    }
  }

  private static func run(_ arguments: [Path], _ work: (inout Terminal) throws(Problem) -> Void)
    -> Int32
  {
    Terminal.surviveClosedPipes()
    var terminal = Terminal(printsJSON: Arguments.askForJSON(arguments))
    do {
      try work(&terminal)
      return 0
    } catch {
      terminal.show(error)
      return error.exitStatus
    }
  }
}
