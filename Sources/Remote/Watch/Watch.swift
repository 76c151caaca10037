import Core
import Posix
import Runtime
import Transport
import Wire

/// Prints a room's events from its WebSocket, and reconnects after an outage.
struct Watch {
  /// How often to check that standard output is still open.
  private static let tick = TimeSpan.milliseconds(250)
  /// A paused room sends nothing, so only a probe tells it from a dead network.
  private static let idleBeforeProbe = TimeSpan.seconds(15)
  private static let idleTimeout = TimeSpan.seconds(30)
  private static let messageLimit = 4 << 20

  private let room: RemoteRoom
  private let link: RoomLink
  private let authorities: Path?
  private let terminal: Terminal
  private var reporter = EventReporter()
  /// The device token from the last welcome. It makes the room see the same member come back.
  private var token: String?
  /// When this connection was welcomed.
  private var welcomedAt: ServerInstant?
  private var hasReachedServer = false

  init(_ room: RemoteRoom, link: RoomLink, authorities: Path?, on terminal: Terminal) {
    self.room = room
    self.link = link
    self.authorities = authorities
    self.terminal = terminal
  }

  /// Returns when nobody reads the output any more.
  mutating func run() throws(RemoteError) {
    Terminal.succeedOnInterrupt()
    var policy = ReconnectPolicy()
    while !Terminal.isClosed {
      guard let problem = runConnection() else { return }
      guard hasReachedServer else {
        // A wrong link is likelier than an outage, and the HTTP route gives a clearer error.
        _ = try room.state()
        throw problem
      }
      let uptime = welcomedAt.map { EventLoop.now - $0 } ?? .zero
      welcomedAt = nil
      guard let wait = policy.wait(after: problem, uptime: uptime) else { throw problem }
      terminal.showOutage(problem, retryingIn: wait)
      let end = EventLoop.now + wait
      while EventLoop.now < end, !Terminal.isClosed {
        Terminal.pause(for: min(Self.tick, end - EventLoop.now))
      }
    }
  }

  /// Runs one connection and returns why it ended, or nil if standard output closed.
  private mutating func runConnection() -> RemoteError? {
    let server = link.server
    do throws(Failure) {
      let socket = try WebSocketClient(
        host: server.host, port: server.port, path: "\(server.path)\(room.path)/socket",
        isSecure: server.isSecure, authorities: authorities, messageLimit: Self.messageLimit)
      socket.send(hello.bytes)
      var lastHeard = EventLoop.now
      var hasProbed = false
      while !Terminal.isClosed {
        for bytes in try socket.receive(patience: Self.tick) {
          lastHeard = EventLoop.now
          hasProbed = false
          guard let message = JSON(fromServer: bytes) else { continue }
          handle(message)
          if message["type"] == "error", let refusal = RemoteError(in: message) { return refusal }
        }
        let silence = EventLoop.now - lastHeard
        guard silence < Self.idleTimeout else { throw Failure("it has gone silent") }
        if silence > Self.idleBeforeProbe, !hasProbed {
          hasProbed = true
          socket.send((["type": "time", "sent": JSON(0)] as JSON).bytes)
        }
      }
      return nil
    } catch {
      return .unreachable(server, because: error.reason)
    }
  }

  private var hello: JSON {
    let hello: JSON = [
      "type": "hello", "protocol": JSON(protocolVersion), "key": JSON(link.key), "name": "Terminal",
      "codecs": .array([]), "spectator": JSON(true),
    ]
    return token.map { hello.merged(with: ["token": JSON($0)]) } ?? hello
  }

  private mutating func handle(_ message: JSON) {
    hasReachedServer = true
    if message["type"] == "welcome" {
      token = message["token"]?.text
      welcomedAt = EventLoop.now
    }
    for report in reporter.reports(on: message) { terminal.show(report) }
  }
}
