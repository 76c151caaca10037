import CWebSockets
import Core
import Glibc
import Runtime

/// Where a plain WebSocket is to be opened.
package struct DialTarget: Equatable, Sendable {
  /// In numbers, as looking a name up would block the loop.
  package let address: String
  let port: Int
  let path: String

  /// Nil for a path that could change the request, and for an address of this machine's loopback.
  package init?(address: String, port: Int, path: String) {
    guard path.utf8.first == UInt8(ascii: "/"), path.utf8.count <= 200,
      path.utf8.allSatisfy(\.isVisible),
      !address.hasPrefix("127."), !address.hasPrefix("0.")
    else { return nil }
    self.address = address
    self.port = port
    self.path = path
  }
}

/// Opens WebSockets to others. Tests stand in for it.
@MainActor
package protocol SocketDialler: AnyObject {
  typealias Handler = ((any MessageSocket)?) -> (any WebSocketDelegate)?

  /// `answer` is called once, with nil if the socket did not open. It returns the socket's delegate.
  func dial(_ target: DialTarget, then answer: @escaping Handler)
}

/// The WebSockets that the server has opened itself, on the loop that serves the others.
@MainActor
final class DialledSockets: SocketDialler {
  private struct Call {
    let deadline: ServerInstant
    var answer: Handler?
    var socket: WebSocket?
  }

  private let context: WebContext
  private let limits: Limits
  private let pacer: WritePacer
  private var calls: [OpaquePointer: Call] = [:]

  init(context: WebContext, limits: Limits, pacer: WritePacer) {
    self.context = context
    self.limits = limits
    self.pacer = pacer
  }

  var sockets: [WebSocket] { calls.values.compactMap(\.socket) }

  func dial(_ target: DialTarget, then answer: @escaping Handler) {
    guard let link = context.connect(to: target) else {
      _ = answer(nil)
      return
    }
    let deadline = EventLoop.now + .seconds(limits.handshakeSeconds)
    calls[link.handle] = Call(deadline: deadline, answer: answer)
  }

  func checkDeadlines(now: ServerInstant) {
    for (handle, call) in calls where calls[handle] != nil {
      call.socket?.checkDeadlines(now: now)
      if call.answer != nil, now > call.deadline { Link(handle: handle).drop() }
    }
  }

  /// Returns whether the connection should stay open.
  func handle(
    _ reason: lws_callback_reasons, on handle: OpaquePointer, bytes: () -> UnsafeRawBufferPointer
  ) -> Bool {
    guard let call = calls[handle] else { return true }
    switch reason {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
      let socket = WebSocket(
        link: Link(handle: handle), limits: limits, pacer: pacer, isDialled: true)
      calls[handle] = Call(deadline: call.deadline, socket: socket)
      socket.delegate = call.answer?(socket)
    case LWS_CALLBACK_CLIENT_WRITEABLE: call.socket?.drained()
    case LWS_CALLBACK_CLIENT_RECEIVE: return call.socket?.received(bytes()) ?? false
    case LWS_CALLBACK_CLIENT_RECEIVE_PONG: call.socket?.receivedPong(bytes())
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: return call.socket?.peerIsClosing(bytes()) ?? false
    case LWS_CALLBACK_CLIENT_CLOSED: call.socket?.closed()
    case LWS_CALLBACK_WSI_DESTROY:
      calls[handle] = nil
      call.socket?.closed()
      _ = call.answer?(nil)
    default: break
    }
    return true
  }
}
