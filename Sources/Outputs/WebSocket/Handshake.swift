import Core
import Rooms
import Runtime
import Transport
import Wire

/// A socket's delegate. It parses what arrives, waits for the hello, and then hands messages to the
/// session. It also tells a client why it may not come in or stay.
@MainActor
final class Handshake: WebSocketDelegate {
  private unowned let socket: any MessageSocket
  private let destination: WebSocketOutput.Destination
  private let network: String
  private let output: WebSocketOutput
  private var session: (any SocketSession)?
  /// The last message to send before the socket closes.
  private var refusal: Refusal?

  init(
    socket: any MessageSocket, to destination: WebSocketOutput.Destination, network: String,
    output: WebSocketOutput
  ) {
    self.socket = socket
    self.destination = destination
    self.network = network
    self.output = output
  }

  var socketHasMoreToSend: Bool { session?.hasMoreToSend ?? false }
  var socketSendsBursts: Bool { session?.isToppingUp ?? false }

  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    let age = socket.inputAge
    let received = output.scheduler.now - age
    var fields: Fields?
    do throws(Refusal) {
      guard kind == .text else { throw Refusal(.invalidJSON, "Send JSON as text, not as binary.") }
      let parsed = try Fields(parsing: message, limits: output.limits)
      fields = parsed
      try deliver(ClientMessage(parsed), at: received)
    } catch {
      guard let session else { return refuse(error) }
      session.send((try? fields?.intentID()).map { .result($0, .refused(error)) } ?? .error(error))
    }
  }

  func socketReceivedTooMuch() {
    refuse(.messageTooLarge(for: output.limits), code: .messageTooBig)
  }

  func socketReceivedInvalidText() { refuse(.invalidText, code: .invalidText) }

  func socketWasNotGreeted() { refuse(.noHello(within: output.limits)) }

  func socketWantsMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    guard let refusal else { return session?.nextMessage(in: &buffer) }
    self.refusal = nil
    buffer += ServerMessage.error(refusal).json.bytes
    return .text
  }

  func socketMeasured(roundTrip: TimeSpan) { session?.noteRoundTrip(roundTrip) }

  func socketClosed() { endSession() }

  /// Tells the client why, and closes.
  func refuse(_ refusal: Refusal, code: WebSocket.CloseCode = .policyViolation) {
    output.log.write(
      .debug, "socket_refused", "Closed a socket from \(network). \(refusal.message)")
    endSession()
    self.refusal = refusal
    socket.close(code)
  }

  private func deliver(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    if let session { return try session.receive(message, at: received) }
    guard case .hello(let hello) = message else {
      throw Refusal(.helloRequired, "A socket's first message must be a hello.")
    }
    session = try makeSession(for: hello)
    socket.markGreeted()
  }

  private func makeSession(for hello: Hello) throws(Refusal) -> any SocketSession {
    let dismiss: (Refusal) -> Void = { [weak self] in self?.refuse($0) }
    switch destination {
    case .room(let id):
      return Session(
        try output.members.admit(hello, to: id, from: network), hello: hello, socket: socket,
        network: network, output: output, dismiss: dismiss)
    case .speakers:
      return try BrowserSpeaker(
        hello: hello, socket: socket, network: network, output: output, dismiss: dismiss)
    case .home:
      return try HomeSession(hello: hello, socket: socket, network: network, output: output)
    }
  }

  private func endSession() {
    let ending = session.take()
    ending?.end()
  }
}
