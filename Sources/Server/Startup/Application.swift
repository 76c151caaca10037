import Core
import Crypto
import Fetch
import Library
package import Posix
import Store
import Transport
import Wire

/// Wires the parts together and serves until a signal comes.
@MainActor
package enum Application {
  package static func serve(_ configuration: Configuration) throws(Failure) {
    let page = try StaticFiles(folder: configuration.pageFolder)
    Process.surviveFileSizeLimit()
    let data = try DataFolder(DataFolder.path(given: configuration.dataFolder))
    try data.lock()
    let database = try Database(in: data)
    let folders = try MusicFolders(given: configuration.folders, data: data, database: database)
    let entrances = try Entrances(configuration, data: data)
    let (adminToken, limits) = (try data.adminToken(makingOne: true), configuration.limits)
    let capacity = Descriptors.claim(for: limits)

    var state = try database.load(
      adminToken: Digest(of: adminToken), queueLimit: limits.queueEntries)
    let log = try Log(level: configuration.logLevel, format: configuration.logFormat)
    let services = try Services(
      database: database, limits: limits, log: log, servesTLS: configuration.certificate != nil,
      site: Site(page: page.version, securePort: entrances.addresses.secondPort))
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
      InvitationRoutes(directory: directory, addresses: entrances.addresses).all,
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
      origins: OriginPolicy(
        allowing: configuration.allowedOrigins + [configuration.publicURL?.origin].compactMap { $0 }
      ))
    let server = try WebServer(
      plain: entrances.plain, secure: entrances.secure, limits: limits,
      admission: Admission(
        capacity: capacity, perAddress: limits.connectionsPerAddress, proxies: configuration.proxies
      ),
      delegate: router)
    let shutdown = Shutdown(server: server, directory: directory)
    let (reload, hadTerminal) = (
      try entrances.certificateReloader(log: log), Process.printsToTerminal
    )
    EventLoop.onTermination(shutdown.begin)
    // A terminal that closes sends the same signal.
    EventLoop.onHangUp { hadTerminal && !Process.printsToTerminal ? shutdown.begin() : reload() }

    let firstRoom = try FirstRoom(in: directory, library: library)
    // Links that are shown must work after a crash.
    services.journal.whenSaved { _ in
      announce(
        firstRoom.room, at: entrances, in: directory,
        adminToken: log.isKept || configuration.hidesLinks ? nil : adminToken)
      for warning in folders.warnings { log.write(.warning, "folder_unreadable", warning) }
      scans.start(onNewTracks: firstRoom.add)
    }
    services.metrics.watchLoop()
    EventLoop.run()
    if let unsaved = shutdown.unsaved {
      throw Failure("the last changes could not be saved: \(unsaved.reason)")
    }
  }

  /// With no `adminToken`, it shows no keys at all.
  private static func announce(
    _ room: LiveRoom, at entrances: Entrances, in directory: Directory, adminToken: String?
  ) {
    let log = directory.services.log
    let banner = Banner(addresses: entrances.addresses, hasColours: Process.printsToTerminal)
    if let adminToken {
      var random = SystemRandomNumberGenerator()
      let (code, keys) = (
        directory.codes.code(for: room.id, now: EventLoop.now, using: &random), room.saved.keys
      )
      log.print(
        banner.text(
          room: room.id, listenKey: keys.listener, djKey: keys.dj, adminToken: adminToken,
          code: code))
    } else {
      log.write(.info, "serving", banner.textWithoutKeys)
    }
    guard let listener = entrances.speakers else { return }
    directory.speakers.serve(on: listener)
    log.write(.info, "serving_speakers", "Snapcast speakers can connect on port \(listener.port).")
  }
}
