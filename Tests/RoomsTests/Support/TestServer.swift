import Core
import Crypto
import Fetch
import Inputs
import Library
import Media
import Outputs
import Podcasts
import Posix
import Rooms
import Runtime
import Store
import TestSupport
import Wire

/// The real rooms, streams, outputs and podcasts on a manual clock. Sockets, the disk, the network
/// and the audio files are stand-ins.
@MainActor
final class TestServer {
  static let adminKey = "admin"
  /// No test here fetches with it, and each has a thread, so they share one.
  private static let downloader = Result { try Downloader(allowsPrivateAddresses: false) }

  let scheduler = ManualScheduler()
  let disk = FakeDisk()
  let log = RecordingLog()
  let library: FakeLibrary
  let web = FakeWeb()
  let registry = RoomRegistry()
  let members: Members
  let invitations: Invitations
  let cache: EpisodeCache
  let podcasts: PodcastSubscriptions
  let liveItems: LiveItems
  let sockets: WebSocketOutput
  let speakers: Speakers
  let alarms: Alarms
  let households: HouseholdLinks
  let encoders = SharedEncoders(opusKilobits: 128)
  let snapcast: SnapcastOutput
  let streams: HTTPStreamOutput
  let manager: RoomManager
  /// It has tracks a, b and c queued, and is paused.
  let room: RoomController
  private let dispatcher: IntentDispatcher
  private let scratch: Scratch

  /// With `earlier`, this is that server after a restart, at the same date.
  init(
    seed: UInt64 = 1, restarting earlier: TestServer? = nil,
    snapcastCodec: SpeakerFormat.Codec? = nil,
    _ adjust: (inout Limits) -> Void = { _ in }
  ) throws {
    var limits = Limits()
    adjust(&limits)
    let saved = earlier?.disk.saved ?? Changes()
    if let earlier { scheduler.setDate(earlier.scheduler.secondsSince1970) }
    scratch = try Scratch()
    let library = FakeLibrary(scheduler: scheduler)
    self.library = library
    let store = try WriteBehindStore(storage: disk, scheduler: scheduler, log: log)
    let limiter = RateLimiter(limits: limits, scheduler: scheduler)
    members = Members(
      restoring: saved.devices.compactMapValues(\.self), adminToken: Digest(of: Self.adminKey),
      limits: limits, registry: registry,
      limiter: limiter, store: store, scheduler: scheduler)
    invitations = Invitations(
      limits: limits, registry: registry, members: members, limiter: limiter, scheduler: scheduler)
    cache = try EpisodeCache(
      restoring: [:], in: scratch.path, limits: limits, fetcher: web, analyser: web,
      rooms: registry, store: store, scheduler: scheduler)
    podcasts = try PodcastSubscriptions(
      restoring: PodcastCatalog(), refreshMinutes: 60, limits: limits, cache: cache, fetcher: web,
      rooms: registry, store: store, scheduler: scheduler, log: log)
    let episodes = SyntheticEpisodes(
      real: EpisodeProvider(podcasts: podcasts, cache: cache, scheduler: scheduler))
    liveItems = try LiveItems(
      in: scratch.path / "live", limits: limits, rooms: registry, scheduler: scheduler)
    let stations = Stations(
      restoring: [], items: liveItems, downloader: try Self.downloader.get(), limits: limits,
      rooms: registry,
      store: store, scheduler: scheduler)
    let live = LiveProvider(items: liveItems, stations: stations, scheduler: scheduler)
    let items = Items { kind in
      switch kind {
      case .file: library
      case .episode: episodes
      case .live: live
      }
    }
    speakers = Speakers(
      restoring: saved.speakers ?? SpeakerAssignments(), limits: limits, registry: registry,
      members: members, store: store, scheduler: scheduler, log: log)
    alarms = Alarms(
      restoring: saved.alarms.values.compactMap(\.self), registry: registry, library: library,
      store: store, scheduler: scheduler, log: log)
    households = HouseholdLinks(
      restoring: saved.householdLinks.values.compactMap(\.self), registry: registry,
      members: members, store: store)
    let home = Home(
      registry: registry, members: members, speakers: speakers, alarms: alarms,
      households: households)
    snapcast = SnapcastOutput(
      codec: snapcastCodec, encoders: encoders, limits: limits, speakers: speakers,
      members: members, scheduler: scheduler)
    streams = try HTTPStreamOutput(scheduler: scheduler)
    dispatcher = IntentDispatcher(
      registry: registry, members: members, limiter: limiter, items: items, quizLibrary: library,
      inputNames: ["Line"], speakers: speakers, observers: [], scheduler: scheduler)
    sockets = WebSocketOutput(
      site: Site(page: "p", securePort: nil), limits: limits, members: members,
      dispatcher: dispatcher, limiter: limiter, speakers: speakers, home: home, store: store,
      scheduler: scheduler, log: log)
    manager = RoomManager(
      restoring: saved.rooms.values.compactMap(\.self), into: registry,
      dependencies: RoomController.Dependencies(
        scheduler: scheduler, log: log, store: store, limits: limits, members: members,
        items: items, library: library, quizLibrary: library, seekMetrics: SeekMetrics(),
        servesTLS: false, makeSeed: { seed }),
      observers: [invitations, speakers, alarms, households, streams],
      opusKilobits: 128)
    if let earlier {
      room = try registry.room(earlier.room.id)
      try disk.write(saved, isDurable: true)
    } else {
      room = try manager.createRoom(named: "Test", options: RoomOptions())
      send("enqueue", ["tracks": ["a", "b", "c"]])
    }
  }

  /// Makes a paused room with these tracks queued.
  func addRoom(_ name: String, _ tracks: JSON = []) throws -> RoomController {
    let added = try manager.createRoom(named: name, options: RoomOptions())
    send("enqueue", ["tracks": tracks], to: added)
    return added
  }

  var now: Double { scheduler.now.seconds }
  var state: JSON { room.view.full(id: "", queue: .null) }

  func wait(_ seconds: Double) { scheduler.advance(by: TimeSpan(seconds: seconds) ?? .zero) }

  /// Sends an intent with the admin token, as a script would, and lets a seek finish. Returns the
  /// outcome or the error's code.
  @discardableResult func send(
    _ type: String, _ fields: JSON = [:], to other: RoomController? = nil
  )
    -> String
  {
    var answer = "unanswered"
    do throws(Refusal) {
      let bytes = fields.merged(with: ["type": JSON(type)]).bytes
      let origin = IntentDispatcher.Origin(
        room: other ?? room, caller: Caller(key: .admin), network: "script")
      dispatcher.submit(
        try RoomIntent(Fields(parsing: bytes, limits: Limits())), id: nil, from: origin
      ) {
        answer = if case .refused(let refusal) = $0 { refusal.code.rawValue } else { "\($0)" }
      }
    } catch {
      answer = error.code.rawValue
    }
    wait(0.1)
    return answer
  }

  /// Opens a socket and says nothing.
  func connect(to other: RoomController? = nil, latency: Double = 0) -> TestClient {
    TestClient(server: self, to: .room((other ?? room).id), latency: latency)
  }

  /// Opens a socket and says hello with the link of `role`, unless `fields` has a key of its own.
  func join(
    _ role: Role = .listener, _ fields: JSON = [:], to other: RoomController? = nil,
    latency: Double = 0
  ) -> TestClient {
    let client = connect(to: other, latency: latency)
    let key = role == .admin ? Self.adminKey : (other ?? room).saved.keys[role]
    let hello: JSON = ["protocol": 1, "key": JSON(key)]
    client.send("hello", hello.merged(with: fields))
    wait(2 * latency)
    return client
  }

  /// Joins a listener who takes PCM.
  func listen(_ role: Role = .listener, _ fields: JSON = [:]) -> TestClient {
    join(role, fields.merged(with: ["codecs": ["pcm"]]))
  }
}

final class RecordingLog: Log {
  private let all = Lock<[String]>([])

  var lines: [String] { all.withLock { $0 } }

  func write(
    _ level: LogLevel, _ event: String, room: RoomID?, _ message: @autoclosure () -> String
  ) {
    let line = "\(event): \(message())"
    if level != .debug { all.withLock { $0.append(line) } }
  }
}

/// Keeps the newest of everything that was written to it.
final class FakeDisk: Storage, @unchecked Sendable {
  var isFull = false
  private(set) var saved = Changes()

  func write(_ changes: Changes, isDurable: Bool) throws(Failure) {
    if isFull { throw Failure("the disk is full") }
    var merged = changes
    merged.restore(saved)
    saved = merged
  }

  func waveform(of id: TrackID) -> [UInt8]? { saved.waveforms[id] }
  func description(of episode: TrackID) -> String? { saved.episodes[episode]??.description }
}
