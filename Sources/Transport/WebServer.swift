import CWebSockets
package import Core
package import Crypto
import Glibc
package import Posix

/// HTTP and WebSockets on one port. There is one in a process.
@MainActor
package final class WebServer {
  private final class Connection {
    let link: Link
    let http: HTTPConnection
    var makeDelegate: ((WebSocket) -> any WebSocketDelegate)?
    var socket: WebSocket?

    init(link: Link, http: HTTPConnection) {
      self.link = link
      self.http = http
    }
  }

  /// Past its limit, an address gets this many more connections to be told so on, as does the server.
  private static let refusalsAtOnce = 16
  fileprivate static var running: WebServer?

  private let listener: TCPListener
  private let limits: Limits
  private let capacity: Int
  private let delegate: any WebServerDelegate
  private let context: WebContext
  private let pacer = WritePacer()
  private var connections: [OpaquePointer: Connection] = [:]
  private var countsByPeer: [String: Int] = [:]
  private lazy var sweep = Timer { [unowned self] in checkDeadlines() }

  /// `capacity` is how many connections it serves at once.
  package init(
    listener: TCPListener, certificate: Certificate?, limits: Limits, capacity: Int,
    delegate: any WebServerDelegate
  ) throws(Failure) {
    self.listener = listener
    (self.limits, self.capacity) = (limits, capacity)
    self.delegate = delegate
    context = try WebContext(
      certificate: certificate, handshakeSeconds: limits.handshakeSeconds)
    Self.running = self
    listener.start { [unowned self] in accept($0, from: $1) }
    sweep.fire(after: .milliseconds(500), repeating: true)
  }

  package var hasOpenSockets: Bool { connections.values.contains { $0.socket != nil } }

  /// Accepts no more connections, and says goodbye on every socket.
  package func shutDown() {
    listener.stop()
    for connection in connections.values { connection.socket?.close(.goingAway) }
  }

  private func accept(_ descriptor: Int32, from peer: String) {
    let excess = countsByPeer[peer, default: 0] - limits.connectionsPerAddress
    let overflow = connections.count - capacity
    let problem: RequestProblem? = excess >= 0 ? .tooManyConnections : overflow >= 0 ? .full : nil
    if problem != nil { Traffic.refusedConnections += 1 }
    guard max(excess, overflow) < Self.refusalsAtOnce else {
      close(descriptor)
      return
    }
    guard let link = context.adopt(descriptor) else { return }
    let http = HTTPConnection(
      link: link, peer: peer, limits: limits, problem: problem, delegate: delegate)
    connections[link.handle] = Connection(link: link, http: http)
    countsByPeer[peer, default: 0] += 1
    Traffic.connections = connections.count
  }

  private func checkDeadlines() {
    let now = EventLoop.now
    for connection in connections.values {
      if let socket = connection.socket {
        socket.checkDeadlines(now: now)
      } else if now > connection.http.deadline {
        connection.link.abort()
      }
    }
  }

  /// Returns whether the connection should stay open.
  fileprivate func handle(
    _ reason: lws_callback_reasons, on handle: OpaquePointer, input: UnsafeMutableRawPointer?,
    count: Int
  ) -> Bool {
    guard let connection = connections[handle] else { return true }
    var bytes: UnsafeRawBufferPointer {
      UnsafeRawBufferPointer(start: input, count: input == nil ? 0 : count)
    }
    switch reason {
    case LWS_CALLBACK_SERVER_WRITEABLE: connection.socket?.drained()
    case LWS_CALLBACK_RECEIVE: return connection.socket?.received(bytes) ?? false
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
      return connection.socket?.peerIsClosing(bytes) ?? false
    case LWS_CALLBACK_RECEIVE_PONG: connection.socket?.receivedPong(bytes)
    case LWS_CALLBACK_HTTP: return connection.http.headersArrived()
    case LWS_CALLBACK_HTTP_BODY: return connection.http.bodyArrived(bytes)
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: return connection.http.bodyEnded()
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
      return input.map { upgrade(connection, to: $0.assumingMemoryBound(to: CChar.self)) } ?? false
    case LWS_CALLBACK_ESTABLISHED:
      let socket = WebSocket(link: connection.link, limits: limits, pacer: pacer)
      socket.delegate = connection.makeDelegate.take()?(socket)
      connection.socket = socket
    case LWS_CALLBACK_CLOSED_HTTP: connection.http.closed()
    case LWS_CALLBACK_CLOSED: connection.socket?.closed()
    case LWS_CALLBACK_WSI_DESTROY: forget(connection)
    // A CONNECT request would turn the connection into a raw one.
    case LWS_CALLBACK_RAW_ADOPT, LWS_CALLBACK_RAW_RX: return false
    default: break
    }
    return true
  }

  private func upgrade(_ connection: Connection, to name: UnsafeMutablePointer<CChar>) -> Bool {
    switch String(cString: name).lowercased() {
    case "websocket":
      connection.makeDelegate = connection.http.upgradeRequested()
      return connection.makeDelegate != nil
    case "h2c":
      // Java's client and `curl --http2` offer this unasked. libwebsockets has no way to decline,
      // but it reads the name again after this call, and serves HTTP/1.1 if it matches nothing.
      name.pointee = 0
      return true
    default:
      return false
    }
  }

  private func forget(_ connection: Connection) {
    connection.socket?.closed()
    connection.http.closed()
    connections[connection.link.handle] = nil
    Traffic.connections = connections.count
    Traffic.closedConnections += 1
    let remaining = countsByPeer[connection.http.peer, default: 1] - 1
    countsByPeer[connection.http.peer] = remaining > 0 ? remaining : nil
  }
}

/// Where libwebsockets reports everything that happens.
func dispatchCallback(
  _ handle: OpaquePointer?, _ reason: lws_callback_reasons, _: UnsafeMutableRawPointer?,
  _ input: UnsafeMutableRawPointer?, _ count: Int
) -> Int32 {
  // libwebsockets calls back only on the loop's thread, so the pointers never leave it.
  nonisolated(unsafe) let (handle, input) = (handle, input)
  let staysOpen = MainActor.assumeIsolated {
    handle.flatMap { WebServer.running?.handle(reason, on: $0, input: input, count: count) }
      ?? true
  }
  return staysOpen ? 0 : -1
}
