import CReadHook
import CWebSockets
package import Core
package import Crypto
import Glibc
package import Posix
import Runtime

/// HTTP and WebSockets on plain and secure ports. There is one in a process.
@MainActor
package final class WebServer {
  private final class Connection {
    let descriptor: Int32
    let link: Link
    let http: HTTPConnection
    var makeDelegate: ((any MessageSocket) -> any WebSocketDelegate)?
    var socket: WebSocket?
    var raw: RawStream?

    init(descriptor: Int32, link: Link, http: HTTPConnection) {
      self.descriptor = descriptor
      self.link = link
      self.http = http
    }
  }

  fileprivate static var running: WebServer?

  /// For new connections. A relay takes them from its server.
  package var limits: Limits
  private var listeners: [TCPListener]
  private let admission: Admission
  private let delegate: any WebServerDelegate
  private let rawProtocol: (any RawProtocol)?
  private let context: WebContext
  private let pacer = WritePacer()
  private lazy var dialled = DialledSockets(context: context, limits: limits, pacer: pacer)
  private var connections: [OpaquePointer: Connection] = [:]
  /// By descriptor, for each connection that has not become a WebSocket.
  private var filters: [Int32: RequestFilter] = [:]
  /// By descriptor, the first byte of a request that is on its way to raw mode.
  private var divertedBytes: [Int32: UInt8] = [:]
  /// The connections that came by a port with a delegate of its own, and so have no raw mode.
  private var sidePortDescriptors: Set<Int32> = []
  private lazy var sweep = LoopTimer { [unowned self] in checkDeadlines() }

  package init(
    plain: TCPListener?, secure: (listener: TCPListener, identity: TLSIdentity)?, limits: Limits,
    admission: Admission, delegate: any WebServerDelegate,
    raw: (protocol: any RawProtocol, ownPort: TCPListener?)? = nil
  ) throws(Failure) {
    listeners = [plain, secure?.listener, raw?.ownPort].compactMap { $0 }
    self.limits = limits
    self.admission = admission
    self.delegate = delegate
    rawProtocol = raw?.protocol
    context = try WebContext(identity: secure?.identity, handshakeSeconds: limits.handshakeSeconds)
    Self.running = self
    tutti_set_read_hook(filterRequests)
    plain?.start { [unowned self] in accept($0, from: $1, isSecure: false) }
    secure?.listener.start { [unowned self] in accept($0, from: $1, isSecure: true) }
    raw?.ownPort?.start { [unowned self] in accept($0, from: $1, isSecure: false, isRaw: true) }
    sweep.fire(after: .seconds(1), repeating: true)
  }

  package var dialler: any SocketDialler { dialled }

  /// Serves one more plain port, whose requests go to a delegate of their own.
  package func serve(_ listener: TCPListener, with other: any WebServerDelegate) {
    listeners.append(listener)
    listener.start { [unowned self] in accept($0, from: $1, isSecure: false, for: other) }
  }

  package var hasOpenSockets: Bool { connections.values.contains { $0.socket != nil } }

  package func stopAccepting() {
    for listener in exchange(&listeners, with: []) { listener.stop() }
  }

  /// Accepts no more connections, and says goodbye on every socket.
  package func shutDown() {
    stopAccepting()
    for connection in connections.values { connection.socket?.close(.goingAway) }
    for socket in dialled.sockets { socket.close(.goingAway) }
  }

  private func accept(
    _ descriptor: Int32, from peer: String, isSecure: Bool, isRaw: Bool = false,
    for other: (any WebServerDelegate)? = nil
  ) {
    guard let ticket = admission.admit(peer) else {
      close(descriptor)
      return
    }
    guard let link = context.adopt(descriptor, isSecure: isSecure, isRaw: isRaw) else {
      return admission.release(ticket)
    }
    let http = HTTPConnection(
      link: link, ticket: ticket, from: admission, limits: limits, delegate: other ?? delegate)
    let connection = Connection(descriptor: descriptor, link: link, http: http)
    connections[link.handle] = connection
    if isRaw {
      let isAccepted = beginRaw(connection)
      if !isAccepted { link.drop() }
    } else {
      filters[descriptor] = RequestFilter()
      if other != nil { sidePortDescriptors.insert(descriptor) }
    }
  }

  private func beginRaw(_ connection: Connection) -> Bool {
    guard connection.http.ticket.problem == nil, let rawProtocol else { return false }
    let stream = RawStream(link: connection.link)
    stream.delegate = rawProtocol.accept(stream)
    connection.raw = stream
    return true
  }

  private func receiveRaw(_ bytes: UnsafeRawBufferPointer, on connection: Connection) -> Bool {
    guard let delegate = connection.raw?.delegate else { return false }
    let first = divertedBytes.removeValue(forKey: connection.descriptor)
    delegate.connectionReceived(first.map { [$0] + bytes.dropFirst() } ?? Array(bytes))
    return true
  }

  private func checkDeadlines() {
    let now = EventLoop.now
    dialled.checkDeadlines(now: now)
    for connection in connections.values {
      if let socket = connection.socket {
        socket.checkDeadlines(now: now)
      } else if connection.raw == nil, connection.http.shouldClose(now: now) {
        connection.link.abort()
      }
    }
  }

  /// Returns whether the connection should stay open.
  fileprivate func handle(
    _ reason: lws_callback_reasons, on handle: OpaquePointer, input: UnsafeMutableRawPointer?,
    count: Int
  ) -> Bool {
    var bytes: UnsafeRawBufferPointer {
      UnsafeRawBufferPointer(start: input, count: input == nil ? 0 : count)
    }
    guard let connection = connections[handle] else {
      return dialled.handle(reason, on: handle) { bytes }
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
      let name = input.map { String(cString: $0.assumingMemoryBound(to: CChar.self)) }
      guard name?.lowercased() == "websocket" else { return false }
      filters[connection.descriptor] = nil
      connection.makeDelegate = connection.http.upgradeRequested()
      return connection.makeDelegate != nil
    case LWS_CALLBACK_ESTABLISHED:
      let socket = WebSocket(link: connection.link, limits: limits, pacer: pacer)
      socket.delegate = connection.makeDelegate.take()?(socket)
      connection.socket = socket
    case LWS_CALLBACK_CLOSED_HTTP: connection.http.closed()
    case LWS_CALLBACK_CLOSED: connection.socket?.closed()
    case LWS_CALLBACK_WSI_DESTROY: forget(connection)
    case LWS_CALLBACK_RAW_ADOPT:
      // CONNECT and any unknown method end here too.
      guard divertedBytes[connection.descriptor] != nil else {
        return connection.http.refuseMethod()
      }
      return beginRaw(connection)
    case LWS_CALLBACK_RAW_RX: return receiveRaw(bytes, on: connection)
    default: break
    }
    return true
  }

  fileprivate func filter(_ bytes: UnsafeMutableRawBufferPointer, from descriptor: Int32) {
    guard let isAtStart = filters[descriptor]?.isBetweenRequests else { return }
    if isAtStart, !sidePortDescriptors.contains(descriptor),
      rawProtocol?.requestStarts.contains(where: { bytes.starts(with: $0.utf8) }) == true
    {
      // libwebsockets goes into raw mode for a method that it does not know.
      divertedBytes[descriptor] = bytes[0]
      bytes[0] = UInt8(ascii: "!")
      filters[descriptor] = nil
    }
    filters[descriptor]?.rewrite(bytes)
  }

  private func forget(_ connection: Connection) {
    connection.socket?.closed()
    connection.raw?.closed()
    connection.http.closed()
    divertedBytes[connection.descriptor] = nil
    sidePortDescriptors.remove(connection.descriptor)
    connections[connection.link.handle] = nil
    filters[connection.descriptor] = nil
    admission.release(connection.http.ticket)
  }
}

/// Gets whatever libwebsockets has just read, on the loop's thread.
private func filterRequests(_ descriptor: Int32, _ start: UnsafeMutableRawPointer?, _ count: Int) {
  nonisolated(unsafe) let bytes = UnsafeMutableRawBufferPointer(start: start, count: count)
  MainActor.assumeIsolated { WebServer.running?.filter(bytes, from: descriptor) }
}

/// Where libwebsockets reports everything that happens.
func dispatchCallback(
  _ handle: OpaquePointer?, _ reason: lws_callback_reasons, _ user: UnsafeMutableRawPointer?,
  _ input: UnsafeMutableRawPointer?, _ count: Int
) -> Int32 {
  // libwebsockets calls back only on the loop's thread, so the pointers never leave it.
  nonisolated(unsafe) let (handle, user, input) = (handle, user, input)
  let staysOpen = MainActor.assumeIsolated {
    if reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS {
      WebContext.tlsContext = OpaquePointer(user)
      return true
    }
    return handle.flatMap { WebServer.running?.handle(reason, on: $0, input: input, count: count) }
      ?? true
  }
  return staysOpen ? 0 : -1
}
