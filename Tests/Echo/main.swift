// Echoes WebSocket messages over Transport, on a free loopback port that it prints.
import Core
import Posix
import Runtime
import Transport

@MainActor
final class Echo: WebSocketDelegate {
  private unowned let socket: any MessageSocket
  private var waiting: [(message: [UInt8], kind: WebSocket.Kind)] = []

  init(_ socket: any MessageSocket) {
    self.socket = socket
    socket.markGreeted()
  }

  var socketHasMoreToSend: Bool { !waiting.isEmpty }

  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    waiting.append((message, kind))
    socket.requestWrite()
  }

  func socketWantsMessage(in output: inout [UInt8]) -> WebSocket.Kind? {
    guard !waiting.isEmpty else { return nil }
    output += waiting[0].message
    return waiting.removeFirst().kind
  }

  func socketReceivedTooMuch() {}
  func socketReceivedInvalidText() {}
  func socketWasNotGreeted() {}
  func socketMeasured(roundTrip: TimeSpan) {}
  func socketClosed() {}
}

@MainActor
final class SocketsOnly: WebServerDelegate {
  private let refusal = HTTPResponse(status: 426, headers: [], body: [])

  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)] { [] }
  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan { .refuse(refusal) }
  func answer(_ exchange: Exchange) { exchange.respond(refusal) }
  func response(to problem: RequestProblem) -> HTTPResponse { refusal }

  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    .accept(Echo.init)
  }
}

var limits = Limits()
// The largest that the Autobahn suite sends.
limits.messageBytes = 16 << 20
let listener = try TCPListener(host: "127.0.0.1", port: 0)
let server = try WebServer(
  plain: listener, secure: nil, limits: limits,
  admission: Admission(capacity: 64, perAddress: 64, proxies: TrustedProxies()),
  delegate: SocketsOnly())
Process.print(String(listener.port))
EventLoop.run()
