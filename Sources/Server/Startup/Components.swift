import Core
import Crypto
import Fetch
import Inputs
import Library
import MPD
import Media
import Music
import Outputs
import Podcasts
import Posix
import Rooms
import Runtime
import Store
import Wire

/// The parts of a running server, each built from the ones before it. Only start-up sees this:
/// every part is handed just the others that it needs.
@MainActor
struct Components {
  let store: WriteBehindStore
  let registry = RoomRegistry()
  let limiter: RateLimiter
  let members: Members
  let invitations: Invitations

  let library: MusicLibrary
  let uploads: Uploads
  let playlists: Playlists
  let covers: Covers
  let clips: Clips
  let lyrics: LyricsReader
  let scans: Scans
  let podcasts: PodcastSubscriptions
  let episodeDetails: EpisodeDetails
  let liveItems: LiveItems
  let stations: Stations
  let sources: DJSources
  let announcements: AnnouncementDecoder
  private let pipes: [PipeInput]
  let items: Items

  let speakers: Speakers
  let alarms: Alarms
  let households: HouseholdLinks
  let home: Home

  let snapcast: SnapcastOutput
  /// Each is nil unless its port is open.
  let sendspin: (output: SendspinOutput, dialler: SendspinDialler)?
  let mpd: MPDService?
  let httpStreams: HTTPStreamOutput
  let sockets: WebSocketOutput

  let seekMetrics = SeekMetrics()
  let dispatcher: IntentDispatcher
  let rooms: RoomManager
  let firstRoom: FirstRoom
  private let housekeeping: Housekeeping

  init(
    _ configuration: Configuration, data: DataFolder, database: sending Database,
    folders: MusicFolders, adminToken: Digest, site: Site, scheduler: any Scheduler, log: any Log
  ) throws(Failure) {
    let limits = configuration.limits
    let state = try database.load(adminToken: adminToken, queueLimit: limits.queueEntries)
    let helpers = Housekeeping(scheduler: scheduler)
    housekeeping = helpers

    store = try WriteBehindStore(storage: database, scheduler: scheduler, log: log)
    limiter = RateLimiter(limits: limits, scheduler: scheduler)
    members = Members(
      restoring: state.devices, adminToken: adminToken, limits: limits, registry: registry,
      limiter: limiter, store: store, scheduler: scheduler)
    invitations = Invitations(
      limits: limits, registry: registry, members: members, limiter: limiter, scheduler: scheduler)

    // Files.
    let analysisLanes = min(max(Process.processorCount / 2, 1), 4)
    library = try MusicLibrary(
      restoring: state, folders: folders,
      analysisHelpers: (0..<analysisLanes).map { _ in helpers.makeHelper(.analysis) },
      rooms: registry, store: store, scheduler: scheduler, log: log)
    uploads = try Uploads(
      in: data.uploads, of: Set(state.rooms.map(\.id)), limits: limits, library: library,
      helper: helpers.makeHelper(.scanning), store: store, scheduler: scheduler)
    playlists = Playlists(
      restoring: state.playlists, limits: limits, library: library, store: store,
      scheduler: scheduler)
    covers = try Covers(helper: helpers.makeHelper(.scanning), scheduler: scheduler)
    lyrics = try LyricsReader(helper: helpers.makeHelper(.scanning), scheduler: scheduler)
    let files = FileProvider(library: library, uploads: uploads, scheduler: scheduler)
    let quizSongs = QuizSongSource(
      library: library, playlists: playlists, uploads: uploads, store: store, scheduler: scheduler)

    // Podcasts.
    let downloader = try Downloader(allowsPrivateAddresses: configuration.allowsPrivateFeeds)
    let cache = try EpisodeCache(
      restoring: state.episodeFiles, in: data.cache / "episodes", limits: limits,
      fetcher: downloader, analyser: helpers.makeHelper(.analysis), rooms: registry, store: store,
      scheduler: scheduler)
    podcasts = try PodcastSubscriptions(
      restoring: state.podcasts, refreshMinutes: configuration.refreshMinutes, limits: limits,
      cache: cache, fetcher: downloader, rooms: registry, store: store, scheduler: scheduler,
      log: log)
    let remoteFiles = try RemoteFiles(
      in: data.cache / "pictures", fetcher: downloader, scheduler: scheduler)
    episodeDetails = EpisodeDetails(
      podcasts: podcasts, cache: cache, remote: remoteFiles, store: store)
    let episodes = EpisodeProvider(podcasts: podcasts, cache: cache, scheduler: scheduler)

    // Live sound.
    liveItems = try LiveItems(
      in: data.cache / "live", limits: limits, rooms: registry, scheduler: scheduler)
    stations = Stations(
      restoring: state.stations, items: liveItems, downloader: downloader, limits: limits,
      rooms: registry,
      store: store, scheduler: scheduler)
    sources = DJSources(items: liveItems, rooms: registry, members: members, scheduler: scheduler)
    announcements = try AnnouncementDecoder(
      items: liveItems, helper: helpers.makeHelper(.scanning), scheduler: scheduler)
    pipes = configuration.inputs.map { [liveItems, registry] in
      PipeInput($0, items: liveItems, rooms: registry, scheduler: scheduler)
    }
    for pipe in pipes { try pipe.start() }
    let live = LiveProvider(items: liveItems, stations: stations, scheduler: scheduler)

    // A new kind of source gets its line here.
    items = Items { kind in
      switch kind {
      case .file: files
      case .episode: episodes
      case .live: live
      }
    }
    clips = try Clips(
      items: items, library: library, helper: helpers.makeHelper(.scanning), scheduler: scheduler)

    // The house.
    speakers = Speakers(
      restoring: state.speakers, limits: limits, registry: registry, members: members, store: store,
      scheduler: scheduler, log: log)
    let alarmMusic = AlarmMusicFinder(
      library: library, files: files, playlists: playlists, stations: stations, podcasts: podcasts)
    alarms = Alarms(
      restoring: state.alarms, registry: registry, library: alarmMusic, store: store,
      scheduler: scheduler, log: log)
    households = HouseholdLinks(
      restoring: state.householdLinks, registry: registry, members: members, store: store)
    home = Home(
      registry: registry, members: members, speakers: speakers, alarms: alarms,
      households: households)

    // Outputs.
    let encoders = SharedEncoders(opusKilobits: configuration.opusKilobits)
    let coverFinder = CoverFinder(
      library: library, covers: covers, episodes: episodeDetails, live: liveItems)
    snapcast = SnapcastOutput(
      codec: configuration.snapcastCodec, encoders: encoders, limits: limits, speakers: speakers,
      members: members, scheduler: scheduler)
    httpStreams = try HTTPStreamOutput(scheduler: scheduler)
    let observers: [any RoomObserver] = [
      invitations, uploads, speakers, alarms, households, httpStreams,
    ]
    dispatcher = IntentDispatcher(
      registry: registry, members: members, limiter: limiter, items: items, quizLibrary: quizSongs,
      inputNames: configuration.inputs.map(\.name), speakers: speakers, observers: observers,
      scheduler: scheduler)
    sockets = WebSocketOutput(
      site: site, limits: limits, members: members, dispatcher: dispatcher, limiter: limiter,
      speakers: speakers, home: home, store: store, scheduler: scheduler, log: log)
    if configuration.sendspinPort != nil {
      let output = SendspinOutput(
        key: try data.sendspinKey(), restoring: state.sendspin, limits: limits, speakers: speakers,
        members: members, dispatcher: dispatcher, encoders: encoders, covers: coverFinder,
        store: store, scheduler: scheduler)
      sendspin = (output, SendspinDialler(for: output))
    } else {
      sendspin = nil
    }

    // Rooms.
    rooms = RoomManager(
      restoring: state.rooms, into: registry,
      dependencies: RoomController.Dependencies(
        scheduler: scheduler, log: log, store: store, limits: limits, members: members,
        items: items, library: files, quizLibrary: quizSongs, seekMetrics: seekMetrics,
        servesTLS: configuration.certificate != nil),
      observers: observers,
      opusKilobits: configuration.opusKilobits)
    firstRoom = try FirstRoom(in: registry, manager: rooms, library: library, log: log)
    scans = try Scans(
      of: library, everyMinutes: configuration.rescanMinutes, trackLimit: limits.tracks,
      helper: helpers.makeHelper(.scanning), scheduler: scheduler, log: log,
      onNewTracks: firstRoom.add)
    mpd =
      configuration.mpdPort == nil
      ? nil
      : try MPDService(
        limits: limits, registry: registry, members: members, limiter: limiter,
        dispatcher: dispatcher, library: library, scans: scans, playlists: playlists,
        covers: coverFinder, store: store, scheduler: scheduler, log: log)
  }
}
