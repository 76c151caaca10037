import Core
import Transport
import Wire

/// Stands between a socket and its session: parses what arrives, waits for the hello, and turns
/// away whoever cannot come in.
@MainActor
final class Doorway: WebSocketDelegate {
  private unowned let socket: WebSocket
  private let roomID: RoomID
  private let network: String
  private let directory: Directory
  private var session: Session?
  private var farewell: Refusal?

  /// With a `refusal`, that is all that it says.
  init(socket: WebSocket, roomID: RoomID, network: String, directory: Directory, refusal: Refusal?)
  {
    self.network = network
    self.socket = socket
    self.roomID = roomID
    self.directory = directory
    if let refusal { turnAway(refusal) }
  }

  var socketHasMoreToSend: Bool { session?.hasMoreToSend ?? false }

  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    let received = EventLoop.now
    var fields: Fields?
    do throws(Refusal) {
      guard kind == .text else { throw Refusal(.invalidJSON, "Send JSON as text, not as binary.") }
      let parsed = try Fields(parsing: message, limits: directory.limits)
      fields = parsed
      try deliver(ClientMessage(parsed), at: received)
    } catch {
      guard let session else { return turnAway(error) }
      session.send((try? fields?.intentID()).map { .result($0, .refused(error)) } ?? .error(error))
    }
  }

  func socketReceivedTooMuch() {
    turnAway(
      Refusal(.tooLarge, "A message may hold up to \(directory.limits.messageBytes) bytes."),
      code: .messageTooBig)
  }

  func socketReceivedInvalidText() {
    turnAway(Refusal(.invalidJSON, "A text message must be UTF-8."), code: .invalidText)
  }

  func socketWasNotGreeted() {
    turnAway(
      Refusal(.helloRequired, "No hello came within \(directory.limits.handshakeSeconds) s."))
  }

  func socketWantsMessage(in output: inout [UInt8]) -> WebSocket.Kind? {
    guard let farewell = farewell.take() else { return session?.nextMessage(in: &output) }
    output += ServerMessage.error(farewell).json.bytes
    return .text
  }

  func socketMeasured(roundTrip: TimeSpan) { session?.note(roundTrip: roundTrip) }

  func socketClosed() { session.take()?.end() }

  private func deliver(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    if let session { return try session.receive(message, at: received) }
    guard case .hello(let hello) = message else {
      throw Refusal(.helloRequired, "A socket's first message must be a hello.")
    }
    session = try Session(
      socket: socket, hello: hello, roomID: roomID, network: network, directory: directory
    ) {
      [weak self] in self?.turnAway($0)
    }
    socket.markGreeted()
  }

  private func turnAway(_ refusal: Refusal, code: WebSocket.CloseCode = .policyViolation) {
    directory.services.log.write(
      .debug, "socket_refused", "Closed a socket from \(network). \(refusal.message)")
    session.take()?.end()
    farewell = refusal
    socket.close(code)
  }
}
