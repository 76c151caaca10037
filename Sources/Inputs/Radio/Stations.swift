import Audio
package import Core
import Crypto
import Feeds
package import Fetch
package import Library
import Posix
package import Rooms
package import Runtime
package import Store

/// The stations that the server keeps. One is connected while any room has it on.
@MainActor
package final class Stations {
  private static let maxProbes = 4
  private static let maxProbeTime = TimeSpan.seconds(30)
  /// A room that is paused for longer could not go on from its place anyway.
  private static let maxPause = TimeSpan.seconds(LiveBuffer.keptSeconds)
  /// A failure stands this long, so that the rooms hear of it before the next attempt.
  private static let failureSpan = TimeSpan.seconds(3)

  private struct Connection {
    let item: LiveItem
    let web: StationWeb
    var lastUsed: ServerInstant
    var lastPlayed: ServerInstant
    var endedAt: ServerInstant?
  }

  private var stations: [TrackID: Station]
  private var connections: [TrackID: Connection] = [:]
  private var probes: [Int: any Timer] = [:]
  private var probeCount = 0
  private let items: LiveItems
  private let downloader: Downloader
  private let limits: Limits
  private let rooms: RoomRegistry
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private lazy var timer = scheduler.makeTimer { [unowned self] in disconnectUnused() }

  package init(
    restoring saved: [Station], items: LiveItems, downloader: Downloader, limits: Limits,
    rooms: RoomRegistry,
    store: WriteBehindStore, scheduler: any Scheduler
  ) {
    stations = Dictionary(saved.map { ($0.id, $0) }) { first, _ in first }
    self.items = items
    self.downloader = downloader
    self.limits = limits
    self.rooms = rooms
    self.store = store
    self.scheduler = scheduler
  }

  /// In order of title.
  package var all: [Station] {
    stations.values.sorted {
      ($0.title.lowercased(), $0.id.text) < ($1.title.lowercased(), $1.id.text)
    }
  }

  package func track(_ id: TrackID) -> Track? {
    guard let station = stations[id] else { return nil }
    var track = Track(id: id, path: "", title: station.title)
    track.live = .station
    return track
  }

  /// Keeps a station once it has given sound. One that is known already is not added again.
  package func add(
    _ typed: String, named name: String?,
    then finish: @escaping @MainActor (Result<Station, Refusal>) -> Void
  ) throws(Refusal) {
    // A station that names a port of its own seldom has TLS there.
    let authority = typed.plainLine(limit: 8192).prefix { $0 != "/" }
    let isPlain =
      authority.split(separator: ":").dropFirst().last.flatMap { Int($0) }.map { $0 != 443 }
      ?? false
    guard
      let address = WebAddress.typed(
        isPlain ? "http://" + typed.drop(while: \.isWhitespace) : typed)
    else {
      throw Refusal(.invalidField, "\"url\" must be an http or https address.")
    }
    if let known = station(at: address) { return finish(.success(known)) }
    guard stations.count + probes.count < limits.stations else {
      throw Refusal(
        .tooManyStations, "The server keeps up to \(limits.stations) stations. Remove some first.")
    }
    let busy = Refusal(.busy, "Too many stations are being tried.", wait: .seconds(2))
    guard probes.count < Self.maxProbes else { throw busy }
    let reader = makeReader(address: address, title: name ?? "")
    probeCount += 1
    do {
      try Thread.start { [self, scheduler, number = probeCount] in
        let result = Result { () throws(Failure) in try reader.probe() }
        reader.web.cancel()
        scheduler.post {
          self.probes.removeValue(forKey: number)?.close()
          finish(
            result.map { self.keep(address, titled: name ?? $0) }.mapError(Refusal.init(adding:)))
        }
      }
    } catch {
      throw busy
    }
    probes[probeCount] = scheduler.makeTimer { reader.web.cancel() }
    probes[probeCount]?.fire(after: Self.maxProbeTime)
  }

  package func remove(_ id: TrackID) throws(Refusal) {
    guard stations[id] != nil else { throw Refusal(.unknownStation, "There is no such station.") }
    rooms.removeTracks([id])
    stations[id] = nil
    store.record(durably: true) { $0.stations[id] = .some(nil) }
  }

  /// Connects to a station, unless that has been done. It does nothing for any other item.
  func tuneIn(_ id: TrackID) {
    guard let station = stations[id], connections[id] == nil else { return }
    let item = LiveItem(id: id, kind: .station, name: station.title)
    let reader = makeReader(address: station.address, title: station.title)
    do {
      try items.checkSpace()
      try Thread.start { [scheduler, buffer = item.buffer] in
        reader.play(into: buffer, on: scheduler)
      }
    } catch {
      item.buffer.finish(with: Failure("the server is at its limit of live sources and stations"))
    }
    if connections.isEmpty { timer.fire(after: .seconds(1), repeating: true) }
    connections[id] = Connection(
      item: item, web: reader.web, lastUsed: scheduler.now, lastPlayed: scheduler.now)
    items.add(item)
  }

  private func station(at address: String) -> Station? {
    stations.values.first { $0.address == address }
  }

  private func makeReader(address: String, title: String) -> StationReader {
    StationReader(
      web: StationWeb(for: address, downloader: downloader),
      secrets: FeedSecrets(feeds: [address], title: title))
  }

  private func keep(_ address: String, titled title: String?) -> Station {
    if let known = station(at: address) { return known }
    let shown = title.flatMap { $0.isEmpty ? nil : $0 } ?? WebAddress.host(of: address)
    let station = Station(id: LiveItem.newID(), address: address, title: shown)
    stations[station.id] = station
    store.record(durably: true) { $0.stations[station.id] = station }
    return station
  }

  private func disconnectUnused() {
    let now = scheduler.now
    var unheard: Set<TrackID> = []
    for room in rooms.all {
      let here = room.model.queuePlayback.destination(now: now)
      if let id = here.entry?.track, let end = connections[id]?.item.buffer.end,
        here.position + MediaTime(.seconds(1)) < end
      {
        unheard.insert(id)
      }
      for id in room.tracksInUse {
        connections[id]?.lastUsed = now
        if here.isPlaying { connections[id]?.lastPlayed = now }
      }
    }
    for (id, connection) in connections {
      if connection.item.buffer.hasEnded, connection.endedAt == nil {
        connections[id]?.endedAt = now
      }
      let hasEnded =
        connection.endedAt.map { now - max($0, connection.lastPlayed) > Self.failureSpan } ?? false
      guard
        (hasEnded && !unheard.contains(id)) || now - connection.lastUsed > .seconds(2)
          || now - connection.lastPlayed > Self.maxPause
      else { continue }
      connection.item.buffer.finish()
      connection.web.cancel()
      connections[id] = nil
      items.remove(id)
    }
    if connections.isEmpty { timer.cancel() }
  }
}

extension Refusal {
  fileprivate init(adding failure: Failure) {
    let code: Code =
      switch failure.code {
      case nil: .notAudio
      case Failure.forbiddenAddress: .forbiddenAddress
      default: .cannotConnect
      }
    self.init(code, "The station cannot be played: \(failure.reason).")
  }
}
