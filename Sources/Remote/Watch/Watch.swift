import Core
import Posix
import Transport
import Wire
import Runtime

/// Follows a room on its socket, through outages.
struct Watch {
  /// How often it looks whether anyone still reads the output.
  private static let tick = TimeSpan.milliseconds(250)
  /// A paused room is silent, and only a probe tells that from a dead network.
  private static let quietBeforeProbe = TimeSpan.seconds(15)
  private static let quietBeforeDrop = TimeSpan.seconds(30)
  private static let messageLimit = 4 << 20

  private let room: RemoteRoom
  private let link: RoomLink
  private let authorities: Path?
  private let terminal: Terminal
  private var commentary = Commentary()
  /// From the last welcome. With it, the room sees the same member come back.
  private var token: String?
  /// When this connection was welcomed.
  private var welcomed: ServerInstant?
  private var hasReachedServer = false

  init(_ room: RemoteRoom, link: RoomLink, authorities: Path?, on terminal: Terminal) {
    (self.room, self.link, self.authorities, self.terminal) = (room, link, authorities, terminal)
  }

  /// Returns when nobody reads the output any more.
  mutating func run() throws(Problem) {
    Terminal.succeedOnInterrupt()
    var reconnection = Reconnection()
    while !Terminal.isClosed, let problem = follow() {
      guard hasReachedServer else {
        // Likelier a wrong link than an outage, and HTTP says better what is wrong with it.
        _ = try room.state()
        throw problem
      }
      let uptime = welcomed.take().map { EventLoop.now - $0 } ?? .zero
      guard let wait = reconnection.wait(after: problem, uptime: uptime) else { throw problem }
      terminal.showOutage(problem, retryingIn: wait)
      let end = EventLoop.now + wait
      while EventLoop.now < end, !Terminal.isClosed {
        Terminal.pause(for: min(Self.tick, end - EventLoop.now))
      }
    }
  }

  /// Lasts for one connection, and returns why that ended. Nil if the output closed.
  private mutating func follow() -> Problem? {
    let server = link.server
    do throws(Failure) {
      let socket = try WebSocketClient(
        host: server.host, port: server.port, path: "\(server.path)\(link.roomPath)/socket",
        isSecure: server.isSecure, authorities: authorities, messageLimit: Self.messageLimit)
      socket.send(hello.bytes)
      var (lastHeard, hasProbed) = (EventLoop.now, false)
      while !Terminal.isClosed {
        for bytes in try socket.receive(patience: Self.tick) {
          (lastHeard, hasProbed) = (EventLoop.now, false)
          if let message = JSON(fromServer: bytes), let refusal = take(message) { return refusal }
        }
        let silence = EventLoop.now - lastHeard
        guard silence < Self.quietBeforeDrop else { throw Failure("it has gone silent") }
        if silence > Self.quietBeforeProbe, !exchange(&hasProbed, with: true) {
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

  /// Returns the refusal, if the message is one.
  private mutating func take(_ message: JSON) -> Problem? {
    hasReachedServer = true
    if message["type"] == "welcome" { (token, welcomed) = (message["token"]?.text, EventLoop.now) }
    for report in commentary.reports(on: message) { terminal.show(report) }
    return message["type"] == "error" ? Problem(in: message) : nil
  }
}
