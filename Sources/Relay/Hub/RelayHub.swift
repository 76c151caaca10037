import Core
package import Outputs
package import Rooms
package import Runtime
package import Transport

/// The server's side of its relays. It answers their search, holds a link to each, and publishes the
/// rooms that they want.
@MainActor
package final class RelayHub {
  /// Where the relays' guests are sent: to the same places as the server's own.
  package struct Services {
    let router: any WebServerDelegate
    let raw: any RawProtocol
    let site: SiteCopy

    package init(router: any WebServerDelegate, raw: any RawProtocol, site: SiteCopy) {
      self.router = router
      self.raw = raw
      self.site = site
    }
  }

  private static let tickInterval = TimeSpan.milliseconds(250)
  private static let maxRelays = 1000

  let services: Services
  let publishers: Publishers
  let statistics: RelayStatistics
  private let identity: Introduction
  private let subjects: Subjects
  private let broker: any Broker
  private let scheduler: any Scheduler
  private let log: any Log
  /// By the link's id.
  private var peers: [String: RelayPeer] = [:]
  private var socketsToWrite: [RemoteSocket] = []
  private var isFlushDue = false
  private var refusalWarnings = RateLimit(burst: 1, perSecond: 1 / 10)
  private lazy var timer = scheduler.makeTimer { [unowned self] in tick() }

  /// `identity.run` must be the name of the server's clock.
  package init(
    as identity: Introduction, services: Services, registry: RoomRegistry,
    streams: HTTPStreamOutput, statistics: RelayStatistics, broker: any Broker,
    scheduler: any Scheduler, log: any Log
  ) {
    self.identity = identity
    self.services = services
    self.statistics = statistics
    self.broker = broker
    self.scheduler = scheduler
    self.log = log
    subjects = Subjects(server: identity.name, run: identity.run)
    publishers = Publishers(
      subjects: subjects, registry: registry, streams: streams, broker: broker, scheduler: scheduler
    )
    broker.subscribe(to: Subjects.find + ">") { [weak self] in self?.answerSearch($0) }
    broker.subscribe(to: subjects.up + ">") { [weak self] in self?.receive($0) }
  }

  /// Tells the relays, which then say goodbye to their guests.
  package func shutDown() {
    broker.unsubscribe(from: Subjects.find + ">")
    broker.unsubscribe(from: subjects.up + ">")
    for id in peers.keys { drop(id, because: "the server is stopping") }
  }

  func requestWrite(to socket: RemoteSocket) {
    socketsToWrite.append(socket)
    requestFlush()
  }

  func requestFlush() {
    guard !exchange(&isFlushDue, with: true) else { return }
    scheduler.post { self.flush() }
  }

  /// A member's own messages go in two passes, as some belong ahead of the room's new state, and the
  /// rest behind it.
  private func flush() {
    isFlushDue = false
    let sockets = exchange(&socketsToWrite, with: [])
    for socket in sockets { socket.write(isSecondPass: false) }
    for peer in peers.values { peer.link.flush() }
    publishers.publishChanges()
    for socket in sockets { socket.write(isSecondPass: true) }
  }

  private func answerSearch(_ message: BrokerMessage) {
    guard let relay = Introduction(message.bytes) else { return }
    broker.publish(identity.bytes, to: "\(Subjects.found)\(relay.name).\(relay.run)")
    guard let reason = relay.incompatibility(withServer: identity),
      refusalWarnings.allows(now: scheduler.now)
    else { return }
    log.write(.warning, "relay_refused", reason)
  }

  private func receive(_ message: BrokerMessage) {
    let id = String(message.subject.dropFirst(subjects.up.count))
    let parts = id.split(separator: ".")
    guard parts.count == 2, parts.allSatisfy(Subjects.isName),
      let frame = Frame(unpacking: message.bytes[...])
    else { return }
    if case .end = frame.control { return drop(id, because: "it has closed its link") }
    let peer = peers[id] ?? admit(id, name: String(parts[0]), opening: frame)
    peer?.receive(frame, arrived: message.arrived)
  }

  private func admit(_ id: String, name: String, opening frame: Frame) -> RelayPeer? {
    let link = RelayLink<DownMessage, UpMessage>(
      sendingTo: subjects.down + id, broker: broker, scheduler: scheduler)
    // A link that has been dropped must not start again, as its intents would be applied twice.
    guard frame.received == 0, peers.count < Self.maxRelays else {
      link.end()
      return nil
    }
    if peers.isEmpty { timer.fire(after: Self.tickInterval, repeating: true) }
    peers[id] = RelayPeer(id: id, name: name, link: link, hub: self, scheduler: scheduler)
    log.write(.info, "relay_joined", "The relay \(name.quoted) has joined.")
    return peers[id]
  }

  private func drop(_ id: String, because reason: String) {
    guard let peer = peers.removeValue(forKey: id) else { return }
    peer.end()
    if peers.isEmpty { timer.cancel() }
    log.write(.info, "relay_left", "The relay \(peer.name.quoted) has left, as \(reason).")
  }

  private func tick() {
    for (id, peer) in peers {
      if let problem = peer.problem { drop(id, because: problem) }
    }
    publishers.tick()
    flush()
  }
}
