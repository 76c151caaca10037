import Core
import Crypto
import Fetch
import Library
package import Posix
import Store
import Transport

/// Wires the parts together and serves until a signal comes.
@MainActor
package enum Application {
  /// libwebsockets sizes its tables by the limit, so it is raised only as far as is useful.
  private static let descriptorsWanted = 65_536
  /// How long clients get to see their sockets close, and the disk to take the last changes.
  private static let goodbyeSpan = TimeSpan.milliseconds(500)
  private static let savingSpan = TimeSpan.seconds(10)

  package static func serve(_ configuration: Configuration) throws(Failure) {
    try configuration.certificate?.check()
    let page = try StaticFiles(folder: configuration.pageFolder)
    Process.surviveFileSizeLimit()
    let data = try DataFolder(DataFolder.path(given: configuration.dataFolder))
    try data.lock()
    let database = try Database(in: data)
    let folders = try MusicFolders(given: configuration.folders, data: data, database: database)
    let listener = try listen(on: configuration.port, of: configuration.host, for: "--port")
    let speakerListener = try configuration.snapcastPort.map { port throws(Failure) in
      try listen(on: port, of: configuration.host, for: "--snapcast-port")
    }
    let (adminToken, limits) = (try adminToken(keptIn: data), configuration.limits)
    Process.setOpenFileLimit(to: max(descriptorsWanted, 2 * limits.listenersPerRoom))

    var state = try database.load(
      adminToken: Digest(of: adminToken), queueLimit: limits.queueEntries)
    let log = try Log(level: configuration.logLevel, format: configuration.logFormat)
    let services = try Services(
      database: database, limits: limits, log: log, servesTLS: configuration.certificate != nil)
    state.tracks = state.tracks.map(folders.hidingIfUnserved)
    let downloader = try Downloader(allowsPrivateAddresses: configuration.allowsPrivateFeeds)
    let cache = try EpisodeCache(
      state.episodeFiles, in: data.cache / "episodes", downloader: downloader, services: services)
    let podcasts = try Podcasts(
      state.podcasts, cache: cache, downloader: downloader,
      everyMinutes: configuration.refreshMinutes, services: services)
    let library = try MusicLibrary(
      restoring: state, folders: folders, podcasts: podcasts, services: services)
    let uploads = try Uploads(in: data.uploads, library: library, services: services)
    let scans = try Scans(
      of: library, everyMinutes: configuration.rescanMinutes, services: services)
    let playlists = Playlists(state.playlists, library: library, scans: scans, services: services)
    let directory = try Directory(
      restoring: state, adminToken: Digest(of: adminToken),
      opusKilobits: configuration.opusKilobits,
      library: library, playlists: playlists, uploads: uploads, services: services)
    let addresses = ServerAddresses(
      isSecure: configuration.certificate != nil, port: listener.port, hostName: configuration.host,
      boundAddress: listener.address, interfaces: InterfaceAddress.all())
    let (covers, clips) = (
      try Covers(services: services), try Clips(library: library, services: services)
    )
    let remote = try RemoteFiles(
      in: data.cache / "pictures", downloader: downloader, services: services)
    let episodes = EpisodeAnswers(
      podcasts: podcasts, remote: remote, covers: covers, services: services)
    let routes = [
      RoomRoutes(directory: directory).all, QuizRoutes(directory: directory).all,
      AdminRoutes(directory: directory, allowsOpenRooms: configuration.allowsOpenRooms).all,
      InvitationRoutes(directory: directory, addresses: addresses).all,
      LibraryRoutes(directory: directory, library: library, scans: scans).all,
      TrackRoutes(
        directory: directory, library: library, covers: covers, clips: clips, episodes: episodes
      ).all,
      FeedRoutes(podcasts: podcasts, episodes: episodes, allowsHosts: configuration.allowsHostFeeds)
        .all,
      PlaylistRoutes(directory: directory, library: library, playlists: playlists).all,
      UploadRoutes(directory: directory, uploads: uploads).all,
    ]
    state = SavedState()

    let router = Router(
      routes: Array(routes.joined()), directory: directory, page: page,
      origins: OriginPolicy(allowing: configuration.allowedOrigins))
    let server = try WebServer(
      listener: listener, certificate: configuration.certificate, limits: limits,
      capacity: connectionCapacity(limits), delegate: router)
    var unsaved: Failure?
    stopOnSignal(server, directory: directory) { unsaved = $0 }

    let firstRoom = try FirstRoom(in: directory, library: library)
    let banner = Banner(addresses: addresses, hasColours: Process.printsToTerminal)
    let room = firstRoom.room.saved
    // Links that are shown must work after a crash.
    services.journal.whenSaved { _ in
      if log.isKept || configuration.hidesLinks {
        log.write(.info, "serving", banner.textWithoutKeys)
      } else {
        var random = SystemRandomNumberGenerator()
        let code = directory.codes.code(for: room.id, now: EventLoop.now, using: &random)
        log.print(
          banner.text(
            room: room.id, listenKey: room.keys.listener, djKey: room.keys.dj,
            adminToken: adminToken, code: code))
      }
      if let speakerListener {
        directory.speakers.serve(on: speakerListener)
        log.write(
          .info, "serving_speakers",
          "Snapcast speakers can connect on port \(speakerListener.port).")
      }
      for warning in folders.warnings { log.write(.warning, "folder_unreadable", warning) }
      scans.start(onNewTracks: firstRoom.add)
    }
    services.metrics.watchLoop()
    EventLoop.run()
    if let unsaved { throw Failure("the last changes could not be saved: \(unsaved.reason)") }
  }

  /// Descriptors are kept back for music and the database, so that a crowd cannot stop a room.
  private static func connectionCapacity(_ limits: Limits) -> Int {
    let (all, own, perRoom) = (Process.openFileLimit, 96, 3)
    return max(all - own - min(limits.speakers + perRoom * limits.rooms, all / 4), 1)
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

  private static func stopOnSignal(
    _ server: WebServer, directory: Directory, onUnsaved: @escaping @MainActor (Failure) -> Void
  ) {
    var (began, isClosing, isSaved) = (ServerInstant?.none, false, false)
    let watch = Timer {
      let waited = EventLoop.now - (began ?? .origin)
      if !isClosing, !server.hasOpenSockets || waited > goodbyeSpan {
        isClosing = true
        directory.savePositions()
        directory.services.journal.close { failure in
          isSaved = true
          if let failure { onUnsaved(failure) }
        }
      }
      if !isSaved, waited > savingSpan { onUnsaved(Failure("the disk did not answer in time")) }
      if isSaved || waited > savingSpan { EventLoop.stop() }
    }
    EventLoop.onTermination {
      guard began == nil else { return }
      began = EventLoop.now
      directory.services.log.write(.info, "stopping", "Stopping.")
      server.shutDown()
      watch.fire(after: .milliseconds(10), repeating: true)
    }
  }
}
