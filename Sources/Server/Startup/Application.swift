import Core
import Crypto
import Inputs
import MPD
import Music
import Outputs
package import Posix
import Relay
import Rooms
import Runtime
import Store
import Transport
import Wire

/// Starts the server, and serves until a signal comes.
@MainActor
package enum Application {
  package static func serve(_ configuration: Configuration, version: String) throws(Failure) {
    let limits = configuration.limits
    let pageFiles = try StaticFiles.read(folder: configuration.pageFolder)
    let page = StaticFiles(pageFiles)
    Process.surviveFileSizeLimit()
    let data = try DataFolder(DataFolder.path(given: configuration.dataFolder))
    try data.lock()
    let database = try Database(in: data)
    let folders = try MusicFolders(given: configuration.folders, data: data, database: database)
    let ports = try OpenPorts(configuration, selfSigned: data.selfSigned)
    let adminToken = try data.adminToken(makingOne: true)
    let capacity = Descriptors.claim(for: limits)

    let scheduler = LoopScheduler()
    let log = try ConsoleLog(level: configuration.logLevel, format: configuration.logFormat)
    let parts = try Components(
      configuration, data: data, database: database, folders: folders,
      adminToken: Digest(of: adminToken),
      site: Site(page: page.version, securePort: ports.addresses.secondPort), scheduler: scheduler,
      log: log)
    let loopLag = LoopLag()
    let relaying = try Relaying(configuration, scheduler: scheduler, log: log)
    let metrics = MetricsRoutes(
      registry: parts.registry, sockets: parts.sockets, streams: parts.httpStreams,
      seeks: parts.seekMetrics, loopLag: loopLag, relaying: relaying, scheduler: scheduler)
    let router = Router(
      routes: routes(of: parts, configuration, ports: ports, scheduler: scheduler) + metrics.all,
      context: Call.Context(
        limits: limits, registry: parts.registry, members: parts.members, limiter: parts.limiter,
        store: parts.store),
      sockets: parts.sockets, sources: parts.sources, page: page,
      origins: OriginPolicy(allowing: configuration.otherOrigins),
      problems: RequestProblems(limits: limits, scheduler: scheduler, log: log))
    let icecast = IcecastInput(sources: parts.sources, limits: limits)
    let server = try ports.serve(configuration, capacity: capacity, router: router, raw: icecast)
    let hub = relaying?.makeHub(
      of: parts, version: version, router: router, raw: icecast, pageFiles: pageFiles)

    let shutdown = Shutdown(
      server: server, hub: hub, rooms: parts.rooms, store: parts.store, scheduler: scheduler,
      log: log)
    EventLoop.onTermination(shutdown.begin)
    try ports.handleHangUps(scheduler: scheduler, log: log, stop: shutdown.begin)

    // The links that are shown must still work after a crash.
    parts.store.whenSaved { _ in
      let showsKeys = !log.isKept && !configuration.hidesLinks
      printBanner(of: parts, at: ports, adminToken: showsKeys ? adminToken : nil, log: log)
      serveOtherProtocols(of: parts, at: ports, server: server, router: router, log: log)
      for warning in folders.warnings { log.write(.warning, "folder_unreadable", warning) }
      if !configuration.skipsDiscovery {
        ports.announce(log: log)
        if let dialler = parts.sendspin?.dialler {
          ports.findSpeakers(for: dialler, scheduler: scheduler, log: log)
        }
      }
      parts.scans.start()
    }
    loopLag.start()
    // Speakers' probes are timed when they are read, so batching would shift their clocks.
    let batching = LoopBatching { [sockets = parts.sockets, speakers = parts.speakers] in
      sockets.feeds.hasLargeCrowd && !speakers.hasConnections
    }
    withExtendedLifetime((parts, ports, batching)) { EventLoop.run() }
    if let unsaved = shutdown.unsaved {
      throw Failure("the last changes could not be saved: \(unsaved.reason)")
    }
  }

  private static func serveOtherProtocols(
    of parts: Components, at ports: OpenPorts, server: WebServer, router: Router, log: any Log
  ) {
    func note(_ event: String, _ clients: String, on listener: TCPListener) {
      log.write(.info, event, "\(clients) can connect on port \(listener.port).")
    }
    if let listener = ports.snapcast {
      listener.serveStreams(parts.snapcast.accept)
      note("serving_speakers", "Snapcast speakers", on: listener)
    }
    if let listener = ports.sendspin, let (output, dialler) = parts.sendspin {
      server.serve(listener, with: SendspinRouter(output: output, main: router))
      dialler.start(with: server.dialler)
      note("serving_speakers", "Sendspin speakers", on: listener)
    }
    if let listener = ports.mpd, let mpd = parts.mpd {
      listener.serveStreams(mpd.accept)
      note("serving_remotes", "MPD clients", on: listener)
    }
    if let listener = ports.source { note("serving_sources", "DJ software", on: listener) }
  }

  private static func routes(
    of parts: Components, _ configuration: Configuration, ports: OpenPorts, scheduler: any Scheduler
  ) -> [Route] {
    let feeds = FeedRoutes(
      podcasts: parts.podcasts, episodes: parts.episodeDetails, covers: parts.covers,
      allowsHosts: configuration.allowsHostFeeds)
    let playlists = PlaylistRoutes(library: parts.library, playlists: parts.playlists)
    let tracks = TrackRoutes(
      items: parts.items, library: parts.library, covers: parts.covers, clips: parts.clips,
      episodes: parts.episodeDetails, live: parts.liveItems, store: parts.store)
    let groups: [[Route]] = [
      RoomRoutes(dispatcher: parts.dispatcher).all,
      QuizRoutes().all,
      AdminRoutes(
        registry: parts.registry, rooms: parts.rooms,
        uploads: parts.uploads, allowsOpenRooms: configuration.allowsOpenRooms
      ).all,
      SpeakerRoutes(speakers: parts.speakers, sendspin: parts.sendspin).all,
      HomeRoutes(
        home: parts.home, households: parts.households, members: parts.members,
        addresses: ports.addresses
      ).all,
      AlarmRoutes(alarms: parts.alarms).all,
      InvitationRoutes(
        invitations: parts.invitations, streams: parts.httpStreams, addresses: ports.addresses
      ).all,
      StreamRoutes(invitations: parts.invitations, streams: parts.httpStreams).all,
      LibraryRoutes(library: parts.library, scans: parts.scans).all,
      tracks.all,
      LyricsRoutes(tracks: tracks, reader: parts.lyrics, scheduler: scheduler).all,
      feeds.all,
      LiveRoutes(
        stations: parts.stations, announcements: parts.announcements,
        inputNames: configuration.inputs.map(\.name),
        sourcePort: ports.source.map { Int($0.port) }, allowsHosts: configuration.allowsHostFeeds
      ).all,
      playlists.all,
      SearchRoutes(
        library: parts.library, playlists: playlists, feeds: feeds, stations: parts.stations
      ).all,
      UploadRoutes(uploads: parts.uploads, scheduler: scheduler).all,
    ]
    return Array(groups.joined())
  }

  /// With no `adminToken`, no keys are shown at all.
  private static func printBanner(
    of parts: Components, at ports: OpenPorts, adminToken: String?, log: ConsoleLog
  ) {
    let banner = Banner(addresses: ports.addresses, hasColours: Process.printsToTerminal)
    guard let adminToken else { return log.write(.info, "serving", banner.textWithoutKeys) }
    let room = parts.firstRoom.room
    log.print(
      banner.text(
        room: room.id, listenKey: room.saved.keys.listener, djKey: room.saved.keys.dj,
        adminToken: adminToken, code: parts.invitations.code(for: room.id)))
  }
}
