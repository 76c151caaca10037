import Core
import Crypto
package import Posix
import Store
import Transport

/// Wires the parts together and serves until a signal comes.
@MainActor
package enum Application {
  /// libwebsockets sizes its tables by the limit, so it is raised only as far as is useful.
  private static let descriptorsWanted = 65_536
  /// How long clients get to see their sockets close.
  private static let goodbyeSpan = TimeSpan.milliseconds(500)

  package static func serve(_ configuration: Configuration) throws(Failure) {
    let folders = try configuration.folders.map { folder throws(Failure) in
      try readableFolder(folder)
    }
    try configuration.certificate?.check()
    let page = try StaticFiles(folder: configuration.pageFolder)
    let listener = try listen(on: configuration.port, of: configuration.host, for: "--port")
    let speakerListener = try configuration.snapcastPort.map { port throws(Failure) in
      try listen(on: port, of: configuration.host, for: "--snapcast-port")
    }
    guard let dataPath = configuration.dataFolder ?? DataFolder.standardPath else {
      throw Failure("HOME is not set, so name a data folder with --data")
    }
    let data = try DataFolder(dataPath)
    let adminToken = try adminToken(keptIn: data)
    Process.setOpenFileLimit(to: max(descriptorsWanted, 2 * configuration.limits.listenersPerRoom))

    let (mailbox, console) = (Mailbox(), try Console())
    let library = try MusicLibrary(mailbox: mailbox, console: console)
    let directory = try Directory(
      configuration: configuration, adminToken: adminToken, library: library, mailbox: mailbox,
      console: console)
    let router = Router(
      api: API(directory: directory, library: library), page: page,
      origins: OriginPolicy(allowing: configuration.allowedOrigins))
    let server = try WebServer(
      listener: listener, certificate: configuration.certificate, limits: configuration.limits,
      delegate: router)
    stopOnSignal(server)

    guard let (room, keys) = try? directory.createRoom(named: "Listening room") else {
      throw Failure("--max-rooms leaves no space for the first room")
    }
    let banner = Banner(
      isSecure: configuration.certificate != nil, port: listener.port, hostName: configuration.host,
      boundAddress: listener.address, interfaces: InterfaceAddress.all())
    console.print(
      banner.text(room: room.id, listenKey: keys.listener, djKey: keys.dj, adminToken: adminToken))
    if let speakerListener {
      directory.speakers.serve(on: speakerListener)
      console.print("Snapcast speakers can connect on port \(speakerListener.port).")
    }
    let firstRoom = FirstRoom(room, console: console)
    library.scan(folders.isEmpty ? .demo(data.demoFolder) : .folders(folders), found: firstRoom.add)
    EventLoop.run()
  }

  private static func readableFolder(_ folder: Path) throws(Failure) -> Path {
    try Failure.explaining("cannot read the music folder \(folder.text.quoted)") {
      () throws(Failure) in
      _ = try Folder.visibleNames(in: folder)
      return try Folder.resolve(folder)
    }
  }

  private static func listen(on port: Int, of host: String?, for flag: String) throws(Failure)
    -> TCPListener
  {
    let place = "port \(port)" + (host.map { " of \($0.quoted)" } ?? "")
    return try Failure.explaining("cannot listen on \(place) (see \(flag))") { () throws(Failure) in
      try TCPListener(host: host, port: port)
    }
  }

  private static func adminToken(keptIn data: DataFolder) throws(Failure) -> String {
    guard let value = Process.variable("TUTTI_ADMIN_TOKEN") else { return try data.adminToken() }
    return try Failure.explaining("cannot use TUTTI_ADMIN_TOKEN") { () throws(Failure) in
      try AdminToken.parse(value.bytes)
    }
  }

  private static func stopOnSignal(_ server: WebServer) {
    var deadline: ServerInstant?
    let watch = Timer {
      if !server.hasOpenSockets || deadline.map({ EventLoop.now > $0 }) == true { EventLoop.stop() }
    }
    EventLoop.onTermination {
      guard deadline == nil else { return }
      deadline = EventLoop.now + goodbyeSpan
      server.shutDown()
      watch.fire(after: .milliseconds(10), repeating: true)
    }
  }
}
