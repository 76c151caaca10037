import Core
import Runtime
import Transport

/// The server's end of one tunnel.
@MainActor
protocol RemoteGuest: AnyObject {
  func receive(_ event: GuestEvent)
  /// The tunnel has closed, at either end.
  func end()
}

/// One relay, as the server sees it: its link, its guests and the rooms that it wants.
@MainActor
final class RelayPeer {
  /// Longer than a relay waits for the server, so that the relay is the one to give up.
  private static let maxSilence = TimeSpan.seconds(10)
  private static let maxTunnels = 200_000

  let name: String
  let link: RelayLink<DownMessage, UpMessage>
  unowned let hub: RelayHub
  private(set) var securePort: Int?
  private let id: String
  private let scheduler: any Scheduler
  private var guests: [Int: any RemoteGuest] = [:]
  /// Those with more of a response to send. They take turns.
  private var bulkSenders: [RemoteRequest] = []

  init(
    id: String, name: String, link: RelayLink<DownMessage, UpMessage>, hub: RelayHub,
    scheduler: any Scheduler
  ) {
    self.id = id
    self.name = name
    self.link = link
    self.hub = hub
    self.scheduler = scheduler
  }

  /// Why the link must end, if it must.
  var problem: String? {
    link.problem(isSilent: link.silence > Self.maxSilence)
  }

  func receive(_ frame: Frame, arrived: ServerInstant) {
    let messages = link.receive(frame)
    if case .probe(let sent) = frame.control {
      link.flush(control: .reply(sent: sent, received: arrived, replied: scheduler.now))
    }
    for message in messages { handle(message) }
    sendBulk()
    link.flush()
  }

  func end() {
    link.end()
    bulkSenders = []
    for guest in exchange(&guests, with: [:]).values { guest.end() }
    hub.publishers.forget(relay: id)
    hub.statistics.latest[id] = nil
  }

  // MARK: For tunnels

  func send(_ event: ServerEvent, on tunnel: Int) { link.send(.tunnel(tunnel, event)) }

  /// The guest's `end` is called on a later turn of the loop.
  func endSoon(_ tunnel: Int) {
    scheduler.post { self.guests.removeValue(forKey: tunnel)?.end() }
  }

  func addBulkSender(_ request: RemoteRequest) {
    bulkSenders.append(request)
    sendBulk()
  }

  // MARK: From the relay

  private func handle(_ message: UpMessage) {
    switch message {
    case .hello(let port):
      securePort = port
      link.send(.welcome(hub.services.site))
    case .report(let report):
      hub.statistics.latest[id] = (name, report, scheduler.now)
    case .want(let room, let channels, let notice):
      let want = RoomPublisher.Want(channels: Set(channels), notice: notice)
      hub.publishers.set(want, of: id, in: room) { [unowned hub] in hub.requestFlush() }
    case .needSnapshot(let room, let channels):
      link.send(.snapshot(room, hub.publishers.snapshot(of: Set(channels), in: room)))
    case .tunnel(let tunnel, .closed):
      guests.removeValue(forKey: tunnel)?.end()
    case .tunnel(let tunnel, let event):
      if let guest = guests[tunnel] { guest.receive(event) } else { open(tunnel, with: event) }
    }
  }

  /// Any other event is for a tunnel that the server has closed meanwhile.
  private func open(_ tunnel: Int, with event: GuestEvent) {
    guard guests.count < Self.maxTunnels else { return send(.close(.goingAway), on: tunnel) }
    switch event {
    case .openSocket(let request):
      guests[tunnel] = RemoteSocket(request, tunnel: tunnel, peer: self)
    case .openRequest(let request, let length):
      guests[tunnel] = RemoteRequest(request, bodyLength: length, tunnel: tunnel, peer: self)
    case .openRaw:
      guests[tunnel] = RemoteRaw(tunnel: tunnel, peer: self)
    case .data, .bodyEnded, .hungUp, .roundTrip, .closed:
      break
    }
  }

  private func sendBulk() {
    while link.hasRoomForBulk, !bulkSenders.isEmpty {
      let request = bulkSenders.removeFirst()
      let hasMore = request.sendNextPart()
      if hasMore { bulkSenders.append(request) }
    }
  }
}
