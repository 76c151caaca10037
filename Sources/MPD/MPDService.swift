package import Core
package import Music
package import Posix
package import Rooms
package import Runtime
package import Store
package import Transport

/// Lets the clients of the Music Player Daemon be remotes for a room. It holds what all their
/// connections share.
@MainActor
package final class MPDService {
  private static let maxConnections = (all: 256, perAddress: 48)
  /// Beyond this many without a key, the oldest makes way. So strangers cannot shut others out.
  private static let maxStrangers = 32
  /// How soon a waiting client hears of a change.
  private static let tickInterval = TimeSpan.milliseconds(50)

  let limits: Limits
  let registry: RoomRegistry
  let members: Members
  let limiter: RateLimiter
  let dispatcher: IntentDispatcher
  let songs: SongSource
  let playlists: Playlists
  let covers: any CoverSource
  let store: WriteBehindStore
  let scheduler: any Scheduler
  private let log: any Log
  private var connections: [ObjectIdentifier: MPDConnection] = [:]
  private var queueVersions: [RoomID: QueueVersions] = [:]
  /// Anyone on the network can cause a log line.
  private var logLines = RateLimit(burst: 20, perSecond: 2)
  private lazy var timer = scheduler.makeTimer { [unowned self] in tick() }

  package init(
    limits: Limits, registry: RoomRegistry, members: Members, limiter: RateLimiter,
    dispatcher: IntentDispatcher, library: MusicLibrary, scans: Scans, playlists: Playlists,
    covers: any CoverSource, store: WriteBehindStore, scheduler: any Scheduler, log: any Log
  ) throws(Failure) {
    self.limits = limits
    self.registry = registry
    self.members = members
    self.limiter = limiter
    self.dispatcher = dispatcher
    songs = try SongSource(library: library, scans: scans, scheduler: scheduler)
    self.playlists = playlists
    self.covers = covers
    self.store = store
    self.scheduler = scheduler
    self.log = log
  }

  /// Returns the delegate for a new connection.
  package func accept(_ stream: any ByteStream, from peer: String) -> any ByteStreamDelegate {
    let open = connections.values.filter { !$0.isClosed }
    let strangers = open.filter { !$0.hasKey }
    if strangers.count >= Self.maxStrangers {
      let reason = Refusal(.tooManyConnections, "Too many clients have given no password.")
      strangers.min { $0.arrived < $1.arrived }?.close(because: reason)
    }
    let connection = MPDConnection(stream: stream, peer: peer, service: self)
    if connections.isEmpty { timer.fire(after: Self.tickInterval, repeating: true) }
    connections[ObjectIdentifier(connection)] = connection
    let (all, perAddress) = Self.maxConnections
    if open.count >= all || open.count(where: { $0.network == connection.network }) >= perAddress {
      let limit = "The server takes \(all) MPD clients, and \(perAddress) from one address."
      connection.close(because: Refusal(.tooManyConnections, limit))
    }
    return connection
  }

  func forget(_ connection: MPDConnection) {
    connections[ObjectIdentifier(connection)] = nil
    if connections.isEmpty { timer.cancel() }
  }

  /// `queue` is the room's, as it is now.
  func versions(of room: RoomController, _ queue: QueueView) -> QueueVersions {
    if queueVersions[room.id] == nil {
      queueVersions = queueVersions.filter { registry[$0.key] != nil }
    }
    var versions = queueVersions[room.id] ?? QueueVersions(date: scheduler.secondsSince1970)
    let live = queue.here.entry.flatMap { $0.track.kind == .live ? room.track($0.track) : nil }
    versions.update(to: queue, liveTitle: live?.credit)
    queueVersions[room.id] = versions
    return versions
  }

  func logRefusal(_ refusal: Refusal, of peer: String) {
    let isAllowed = logLines.allows(now: scheduler.now)
    guard isAllowed else { return }
    log.write(
      .warning, "mpd_refused", "Closed an MPD client's connection from \(peer). \(refusal.message)")
  }

  private func tick() {
    if !songs.isCurrent, connections.values.contains(where: \.hasKey) { songs.refresh() }
    for connection in connections.values { connection.tick() }
  }
}
