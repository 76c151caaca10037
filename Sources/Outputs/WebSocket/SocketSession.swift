import Core
import Runtime
import Transport
import Wire

/// What a socket talks to after its hello: a room, the list of speakers or the home page's list.
@MainActor
protocol SocketSession: AnyObject {
  var hasMoreToSend: Bool { get }
  /// Any audio that is due only extends a full buffer, so its messages may share one write.
  var isToppingUp: Bool { get }
  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal)
  func send(_ message: ServerMessage)
  /// Appends the most urgent message that is due.
  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind?
  func noteRoundTrip(_ roundTrip: TimeSpan)
  func end()
}

extension SocketSession {
  var isToppingUp: Bool { false }
}

/// A socket that is in no room. It answers clock probes, by which the client knows that it is alive.
@MainActor
final class IdleSession: SocketSession {
  private let socket: any MessageSocket
  private let output: WebSocketOutput
  private var outbox = Outbox()

  init(member: Member? = nil, socket: any MessageSocket, output: WebSocketOutput) {
    self.socket = socket
    self.output = output
    send(.welcome(member: member, clock: output.feeds.clockName, site: output.site(for: socket)))
  }

  var hasMoreToSend: Bool { !outbox.isEmpty }

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      socket.requestWrite()
    case .listen, .report, .spectate: break
    case .hello, .intent: throw Refusal(.forbidden, "This socket is in no room.")
    }
  }

  func send(_ message: ServerMessage) {
    let fits = outbox.add(message.json.bytes)
    if fits { socket.requestWrite() } else { socket.close(.policyViolation) }
  }

  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    guard let text = outbox.nextText() ?? outbox.nextClockReply(now: output.scheduler.now) else {
      return nil
    }
    buffer += text
    return .text
  }

  func noteRoundTrip(_ roundTrip: TimeSpan) {}

  func end() {}
}
