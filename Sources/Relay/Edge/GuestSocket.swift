import Core
import Outputs
import Rooms
import Runtime
import Transport
import Wire

/// A guest's WebSocket on a relay. It answers clock probes and runs the room's feed. All else goes to
/// the server and back.
@MainActor
final class GuestSocket: Guest, WebSocketDelegate {
  /// A message counts as at least this many bytes, so a guest may send 1,000 in a second.
  private static let minMessageCost = 512
  /// Talk-over takes 192,000.
  private static let bytesPerSecond = 512_000

  let isListener = true
  private let socket: any MessageSocket
  private let tunnel: Tunnel
  private let limits: Limits
  private var allowance: RateLimit
  private var outbox = Outbox()
  private var joined: (room: RoomCopy, feed: RoomFeed)?
  private var isGreeted = false
  /// Until then the server answers probes too, so that no reply overtakes the welcome.
  private var isWelcomed = false

  init(_ socket: any MessageSocket, tunnel: Tunnel) {
    self.socket = socket
    self.tunnel = tunnel
    limits = tunnel.uplink.limits ?? Limits()
    allowance = RateLimit(
      burst: limits.messageBytes + 4 * Self.bytesPerSecond, perSecond: Double(Self.bytesPerSecond))
  }

  private var uplink: Uplink { tunnel.uplink }
  private var feed: RoomFeed? { joined?.feed }

  // MARK: From the guest

  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    let received = uplink.serverTime - socket.inputAge
    let fields = isWelcomed && kind == .text ? try? Fields(parsing: message, limits: limits) : nil
    switch fields.flatMap({ try? ClientMessage($0) }) {
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      feed?.noteProbe(at: received)
      socket.requestWrite()
    case .report(let roundTrip, let outputLatency):
      feed?.noteReport(roundTrip: roundTrip, outputLatency: outputLatency)
    case .intent(_, let id):
      guard let refusal = uplink.refusal else { return forward(message, as: kind) }
      let answer = id.map { ServerMessage.result($0, .refused(refusal)) } ?? .error(refusal)
      send(answer.json.bytes)
    default:
      forward(message, as: kind)
    }
  }

  private func forward(_ message: [UInt8], as kind: WebSocket.Kind) {
    let isAllowed = allowance.allows(
      max(message.count, Self.minMessageCost), now: uplink.scheduler.now)
    guard isAllowed else {
      return close(.policyViolation, telling: Refusal(.rateLimited, "This socket sends too much."))
    }
    guard !uplink.link.isCongested else { return dismiss(uplink.refusal) }
    tunnel.send(.data(message[...], isText: kind == .text))
  }

  func socketReceivedTooMuch() { close(.messageTooBig, telling: .messageTooLarge(for: limits)) }
  func socketReceivedInvalidText() { close(.invalidText, telling: .invalidText) }
  func socketWasNotGreeted() { close(.policyViolation, telling: .noHello(within: limits)) }

  /// A quiz allows for the whole way to the server.
  func socketMeasured(roundTrip: TimeSpan) {
    tunnel.send(.roundTrip(roundTrip + uplink.clock.roundTrip))
  }

  func socketClosed() {
    leaveRoom()
    tunnel.close()
  }

  // MARK: From the server

  func receive(_ event: ServerEvent) {
    switch event {
    case .data(let text):
      isWelcomed = isGreeted
      // The server sent the state first, so the guest gets it first.
      if let state = feed?.nextState() { send(state) }
      send(Array(text))
    case .greeted:
      isGreeted = true
      socket.markGreeted()
    case .measureRoundTrip: socket.measureRoundTrip()
    case .attach(let room, let withParty, let state, let revision):
      join(uplink.copy(of: room), withParty: withParty, stateRevision: revision)
      send(Array(state))
    case .listen(let codec, let resume): feed?.listen(to: codec, resume: resume)
    case .detach: leaveRoom()
    case .close(let code): close(code, telling: nil)
    case .credit, .respond, .play: break
    }
  }

  func tick() {}

  func dismiss(_ refusal: Refusal?) { close(.goingAway, telling: refusal) }

  private func join(_ room: RoomCopy, withParty: Bool, stateRevision: Int32) {
    leaveRoom()
    var cursor = BroadcastCache.Cursor()
    cursor[.state] = stateRevision
    let feed = RoomFeed(
      of: room, for: socket, withParty: withParty, after: cursor, context: uplink.feeds)
    room.add(feed)
    joined = (room, feed)
  }

  private func leaveRoom() {
    guard let (room, feed) = joined.take() else { return }
    feed.end()
    room.remove(feed)
  }

  private func close(_ code: WebSocket.CloseCode, telling refusal: Refusal?) {
    if let refusal { _ = outbox.add(ServerMessage.error(refusal).json.bytes) }
    socketClosed()
    socket.close(code)
  }

  // MARK: To the guest

  private func send(_ text: [UInt8]) {
    let fits = outbox.add(text)
    if fits { socket.requestWrite() } else { close(.policyViolation, telling: nil) }
  }

  var socketHasMoreToSend: Bool { !outbox.isEmpty || feed?.hasMoreToSend == true }
  var socketSendsBursts: Bool { feed?.isToppingUp ?? false }

  func socketWantsMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    let text =
      outbox.nextText() ?? outbox.nextClockReply(now: uplink.serverTime) ?? feed?.nextState()
    guard let text else { return feed?.nextMessage(in: &buffer) }
    buffer += text
    return .text
  }
}
