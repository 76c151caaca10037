import Core
import Outputs
import Runtime
package import Transport

/// The relay's end of one tunnel.
@MainActor
protocol Guest: AnyObject {
  /// A guest who stays until they are sent away, unlike a request that only needs its answer.
  var isListener: Bool { get }
  func receive(_ event: ServerEvent)
  /// Called four times a second.
  func tick()
  /// Closes the guest's connection, and tells them why if there is a way to.
  func dismiss(_ refusal: Refusal?)
}

/// A relay's link to one run of its server, and all that lasts only as long: the clock, the guests and
/// the copies of rooms.
@MainActor
package final class Uplink {
  enum Event {
    case welcomed(SiteCopy)
    case ended(reason: String)
  }

  nonisolated static let reportInterval = TimeSpan.seconds(1)
  private static let tickInterval = TimeSpan.milliseconds(250)
  /// Until the clock is known, probes come this often.
  private static let firstTickInterval = TimeSpan.milliseconds(25)
  private static let minProbes = 16
  /// After so many ticks without a word from the server, intents are refused. Ticks are counted, and
  /// not time, so that a relay does not blame the server for a stall of its own.
  private static let doubtfulTicks = 8
  /// After this long the guests are sent away. By then they have been given all of the relay's
  /// audio, which leaves them 3 s in which to find another relay.
  private static let maxSilence = TimeSpan.seconds(5)

  let scheduler: any Scheduler
  let link: RelayLink<UpMessage, DownMessage>
  /// Nil until the server's welcome.
  private(set) var limits: Limits?
  private(set) var clock = ClockFit()
  private(set) lazy var feeds = FeedContext(clockName: subjects.run, scheduler: scheduler) {
    [weak self] in self?.serverTime ?? .origin
  }

  private let subjects: Subjects
  private let downSubject: String
  private let ports: RelayPorts
  private let broker: any Broker
  private let onEvent: (Event) -> Void
  private var guests: [Int: any Guest] = [:]
  /// The bodies that wait for room on the link.
  private var heldBodies: [ForwardedBody] = []
  private var lastTunnel = 0
  private var rooms: [RoomID: RoomCopy] = [:]
  private var lastReport = ServerInstant.origin
  private var unansweredTicks = 0
  private var lag = TimeSpan.zero
  private lazy var timer = scheduler.makeTimer { [unowned self] in tick() }

  init(
    to server: Introduction, as id: String, ports: RelayPorts, broker: any Broker,
    scheduler: any Scheduler, onEvent: @escaping (Event) -> Void
  ) {
    self.broker = broker
    self.scheduler = scheduler
    self.onEvent = onEvent
    self.ports = ports
    subjects = Subjects(server: server.name, run: server.run)
    downSubject = subjects.down + id
    link = RelayLink(sendingTo: subjects.up + id, broker: broker, scheduler: scheduler)
    broker.subscribe(to: downSubject) { [weak self] in self?.receive($0) }
    link.send(.hello(securePort: ports.secondPort))
    timer.fire(after: .zero)
  }

  var serverTime: ServerInstant { clock.remoteTime(at: scheduler.now) }
  var guestCount: Int { guests.count }

  /// Why nothing new may be passed on to the server now.
  var refusal: Refusal? {
    guard limits != nil, clock.probeCount >= Self.minProbes || !guests.isEmpty else {
      return Refusal(unreachable: "This relay is still starting.")
    }
    guard broker.isConnected, unansweredTicks < Self.doubtfulTicks else {
      return Refusal(unreachable: "This relay cannot reach the server, so nothing was done.")
    }
    return link.isCongested ? Refusal(.busy, "This relay is busy.", wait: .seconds(1)) : nil
  }

  // MARK: Guests

  package func accept(_ socket: any MessageSocket, for request: HTTPRequest)
    -> any WebSocketDelegate
  {
    open(.openSocket(request)) { GuestSocket(socket, tunnel: $0) }
  }

  /// Returns where the body goes, if there is one.
  @discardableResult package func forward(_ exchange: Exchange, bodyLength: Int?) -> any BodySink {
    let length = bodyLength.map { min($0, .maxPacked) }
    return open(.openRequest(exchange.request, bodyLength: length)) {
      GuestRequest(exchange, tunnel: $0)
    }
  }

  package func accept(_ connection: any RawConnection) -> any RawConnectionDelegate {
    open(.openRaw) { GuestRaw(connection, tunnel: $0) }
  }

  func close(_ tunnel: Int) {
    guard guests.removeValue(forKey: tunnel) != nil else { return }
    link.send(.tunnel(tunnel, .closed))
  }

  func hold(_ body: ForwardedBody) { heldBodies.append(body) }

  func sendAway(_ count: Int) {
    for guest in Array(guests.values.lazy.filter(\.isListener).prefix(count)) { guest.dismiss(nil) }
  }

  func copy(of id: RoomID) -> RoomCopy {
    let room =
      rooms[id]
      ?? RoomCopy(
        of: id, subjects: subjects, broker: broker, link: link, roundTrip: clock.roundTrip,
        servesTLS: ports.servesTLS)
    rooms[id] = room
    return room
  }

  func end(telling refusal: Refusal?) {
    timer.close()
    link.end()
    heldBodies = []
    broker.unsubscribe(from: downSubject)
    for guest in exchange(&guests, with: [:]).values { guest.dismiss(refusal) }
    for room in exchange(&rooms, with: [:]).values { room.close() }
  }

  private func open<New: Guest>(_ event: GuestEvent, _ make: (Tunnel) -> New) -> New {
    lastTunnel += 1
    let tunnel = Tunnel(id: lastTunnel, uplink: self)
    let guest = make(tunnel)
    guests[tunnel.id] = guest
    tunnel.send(event)
    return guest
  }

  // MARK: The server

  private func receive(_ message: BrokerMessage) {
    guard let frame = Frame(unpacking: message.bytes[...]) else { return }
    unansweredTicks = 0
    for message in link.receive(frame) { handle(message) }
    link.flush()
    if link.hasRoomForBulk { for body in exchange(&heldBodies, with: []) { body.release() } }
    switch frame.control {
    case .reply(let sent, let received, let replied):
      clock.add(sent: sent, received: received, replied: replied, arrived: message.arrived)
      lag = max(lag, serverTime - replied)
    case .end:
      end(telling: nil)
      onEvent(.ended(reason: "it has closed the link"))
    case .probe, nil: break
    }
  }

  private func handle(_ message: DownMessage) {
    switch message {
    case .welcome(let site):
      limits = site.limits
      onEvent(.welcomed(site))
    case .snapshot(let room, let parts): rooms[room]?.receive(parts)
    case .tunnel(let tunnel, let event): guests[tunnel]?.receive(event)
    }
  }

  private func tick() {
    let now = scheduler.now
    let isSilent = unansweredTicks >= Self.doubtfulTicks && link.silence > Self.maxSilence
    if let problem = link.problem(isSilent: isSilent) {
      end(
        telling: Refusal(
          unreachable: "This relay has lost the server. Anything unanswered may not have been done."
        ))
      return onEvent(.ended(reason: problem))
    }
    timer.fire(
      after: clock.probeCount < Self.minProbes ? Self.firstTickInterval : Self.tickInterval)
    unansweredTicks += 1
    link.flush(control: .probe(sent: scheduler.now))
    for guest in guests.values { guest.tick() }
    for (id, room) in rooms {
      room.tick(now: serverTime, roundTrip: clock.roundTrip)
      if room.isUnused { rooms[id] = nil }
    }
    guard now - lastReport >= Self.reportInterval, limits != nil else { return }
    lastReport = now
    report()
  }

  private func report() {
    let report = RelayReport(
      listeners: feeds.feedCount, streamReaders: rooms.values.reduce(0) { $0 + $1.readerCount },
      lateMessages: feeds.lateMessageCount, lag: exchange(&lag, with: .zero),
      clockError: clock.maxError)
    link.send(.report(report))
  }
}

/// One guest's way to the server.
@MainActor
struct Tunnel {
  let id: Int
  let uplink: Uplink

  func send(_ event: GuestEvent) { uplink.link.send(.tunnel(id, event)) }
  func close() { uplink.close(id) }
}
