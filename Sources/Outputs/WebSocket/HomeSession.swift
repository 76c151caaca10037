import Core
import Crypto
import Rooms
import Runtime
import Transport
import Wire

/// The home page's socket. It sends the list of rooms whenever that has changed.
@MainActor
final class HomeSession: SocketSession {
  private static let checkInterval = TimeSpan.milliseconds(250)
  /// The list is made this often even if its revision has not changed, as that misses some changes.
  private static let maxAge = TimeSpan.seconds(2)
  /// A long list is made less often, so that it takes at most about a hundredth of the time.
  private static let pausePerKilobyte = TimeSpan.milliseconds(5)

  private let idle: IdleSession
  private let socket: any MessageSocket
  private let output: WebSocketOutput
  private let key: Digest?
  private let token: Digest?
  private var latest: (list: [UInt8], revision: Int, made: ServerInstant) = ([], 0, .origin)
  private var isListDue = false
  private lazy var timer = output.scheduler.makeTimer { [unowned self] in check() }

  init(hello: Hello, socket: any MessageSocket, network: String, output: WebSocketOutput)
    throws(Refusal)
  {
    try output.limiter.charge(.rejoin, to: [.address(network)])
    idle = IdleSession(socket: socket, output: output)
    self.socket = socket
    self.output = output
    key = hello.key.map(Digest.init)
    token = hello.token.map(Digest.init)
    check()
  }

  var hasMoreToSend: Bool { isListDue || idle.hasMoreToSend }

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    try idle.receive(message, at: received)
  }

  func send(_ message: ServerMessage) { idle.send(message) }

  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    guard isListDue, !idle.hasMoreToSend else { return idle.nextMessage(in: &buffer) }
    isListDue = false
    buffer += latest.list
    return .text
  }

  func noteRoundTrip(_ roundTrip: TimeSpan) {}

  func end() { timer.close() }

  private func check() {
    let now = output.scheduler.now
    let revision = output.home.revision(key: key, token: token)
    if latest.list.isEmpty || revision != latest.revision || now - latest.made >= Self.maxAge {
      let list = ServerMessage.home(output.home.json(key: key, token: token)).json.bytes
      if list != latest.list { isListDue = true }
      latest = (list, revision, now)
    }
    if isListDue { socket.requestWrite() }
    timer.fire(after: max(Self.checkInterval, Self.pausePerKilobyte * (latest.list.count / 1024)))
  }
}
