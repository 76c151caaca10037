import Core
import Crypto
import Rooms
import Runtime
import Store
import Transport
import Wire

/// One Sendspin device's socket, whichever side opened it. It runs the handshake, the clock and any
/// pairing, and leaves the roles to a `SendspinSession`.
@MainActor
final class SendspinConnection: WebSocketDelegate, SpeakerConnection {
  typealias PairingHandler = @MainActor (Refusal?) -> Void

  private static let maxProbes = 16
  private static let pairingSpan = TimeSpan.seconds(15)

  let kind = Speakers.Kind.sendspin
  /// Nil until the hello.
  private(set) var session: SendspinSession?
  /// The reason that the device gave for leaving.
  private(set) var goodbye: String?
  private(set) var isClosed = false
  /// Nil once closed.
  private var socket: (any MessageSocket)?
  private let peer: String
  private let output: SendspinOutput
  private var channel: SendspinChannel
  private var outbox: ArraySlice<SendspinMessage> = []
  private var probes: [SendspinMessage] = []
  /// The session may have something to say. It is asked only when the socket can take it.
  private var isUpdateDue = false
  private var assigned: RoomController?
  private var pairing: (deadline: ServerInstant, finish: PairingHandler)?

  init(socket: any MessageSocket, peer: String, output: SendspinOutput) {
    self.socket = socket
    self.peer = peer
    self.output = output
    channel = SendspinChannel(serverKey: output.key, limits: output.limits) {
      output.records.pairings[$0]
    }
  }

  private var now: ServerInstant { output.scheduler.now }

  /// The device takes no orders from a server that it is not paired with, or has lost its pairing.
  var needsPairing: Bool {
    guard channel.category != .longTerm else { return false }
    return session?.hello.allowsUnpaired == false
      || output.records.pairings[channel.deviceKey] != nil
  }

  func move(to room: RoomController?) throws(Refusal) {
    try session?.move(to: needsPairing || pairing != nil ? nil : room)
    assigned = room
  }

  func closeAsReplaced() { close() }

  func tick() {
    if let pairing, now > pairing.deadline { return close() }
    session?.tick()
    requestUpdate()
  }

  func close(because refusal: Refusal? = nil) {
    if let refusal { output.speakers.logRefusal(refusal, of: peer) }
    end()
    socket?.close(refusal == nil ? .goingAway : .policyViolation)
  }

  // MARK: WebSocketDelegate

  var socketSendsBursts: Bool { session?.isStreaming == true }

  var socketHasMoreToSend: Bool {
    channel.hasCleartext || !probes.isEmpty || !outbox.isEmpty || isUpdateDue
  }

  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind) {
    let received = now
    do throws(Refusal) {
      switch try channel.receive(message, as: kind) {
      case .none: break
      case .handshakeFinished: try handshakeFinished()
      case .request(let request): try handle(request, at: received)
      }
      socket?.requestWrite()
    } catch {
      close(because: error)
    }
  }

  func socketReceivedTooMuch() {
    close(
      because: Refusal(.tooLarge, "A message may hold up to \(output.limits.messageBytes) bytes."))
  }

  func socketReceivedInvalidText() {
    close(because: Refusal(.invalidJSON, "A text message must be UTF-8."))
  }

  func socketWasNotGreeted() {
    close(
      because: Refusal(.helloRequired, "No hello came within \(output.limits.handshakeSeconds) s."))
  }

  func socketWantsMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    if let text = channel.takeCleartext() {
      buffer += text
      return .text
    }
    if outbox.isEmpty, probes.isEmpty, exchange(&isUpdateDue, with: false), pairing == nil {
      outbox += session?.takeMessages() ?? []
    }
    guard let message = probes.isEmpty ? outbox.popFirst() : probes.removeFirst() else {
      return nil
    }
    channel.seal(message, to: &buffer, now: now)
    return .binary
  }

  func socketMeasured(roundTrip: TimeSpan) {}

  func socketClosed() {
    socket = nil
    end()
    output.forget(self)
  }

  // MARK: Messages

  private func handle(_ request: SendspinRequest, at received: ServerInstant) throws(Refusal) {
    switch (request, session) {
    case (.goodbye(let reason), _):
      goodbye = reason
      close()
    case (.hello(let hello), nil): try greet(hello)
    case (.hello, _), (_, nil):
      throw Refusal(.helloRequired, "A speaker must say hello once, and first.")
    case (.time(let sent), _):
      // Nothing else may be sent in the middle of a pairing's handshakes.
      guard pairing == nil, probes.count < Self.maxProbes else { break }
      probes.append(.time(sent: sent, received: received))
    case (.pairingKey(let key), _): try savePairing(Base64.decodeURL(key) ?? [])
    case (.pairingAborted(let reason), _):
      throw Refusal(.pairingFailed, "It ended the pairing, with the reason \(reason.quoted).")
    case (_, let session?): session.receive(request)
    }
  }

  private func greet(_ hello: SendspinHello) throws(Refusal) {
    let identity = Base64.encodeURL(channel.deviceKey)
    let member = try output.speakers.connect(self, identity: identity, name: hello.name)
    session = SendspinSession(of: member, hello: hello, network: peer, output: output) {
      [unowned self] in requestUpdate()
    }
    socket?.markGreeted()
    try move(to: output.speakers.room(of: member))
    // The activation must go out before any answer to a clock probe.
    outbox += session?.takeMessages() ?? []
  }

  private func requestUpdate() {
    guard session != nil, !isClosed else { return }
    isUpdateDue = true
    socket?.requestWrite()
  }

  private func end() {
    guard !isClosed else { return }
    isClosed = true
    outbox = []
    probes = []
    isUpdateDue = false
    session?.end()
    if let session { output.speakers.disconnect(self, of: session.member) }
    pairing.take()?.finish(
      Refusal(.pairingFailed, "The speaker did not accept the token. Check it, and try again."))
  }

  // MARK: Pairing

  /// Shakes hands again with the token's key. The device then sends a new key, with which a third
  /// handshake ends the pairing.
  func pair(with token: SendspinPairingToken, then finish: @escaping PairingHandler) throws(Refusal)
  {
    guard token.publicKey == channel.deviceKey else {
      throw Refusal(.pairingFailed, "That token is another speaker's.")
    }
    guard pairing == nil else {
      throw Refusal(.pairingFailed, "That speaker is being paired already.")
    }
    pairing = (now + Self.pairingSpan, finish)
    try session?.move(to: nil)
    outbox += session?.takeMessages() ?? []
    renew(with: .init(category: .pairing, bytes: token.psk))
  }

  private func handshakeFinished() throws(Refusal) {
    guard let session else { return outbox.append(.hello(name: output.name)) }
    guard channel.category == .longTerm else { return outbox.append(.pairingBegins) }
    pairing.take()?.finish(nil)
    output.speakers.noteChange()
    session.forgetActivation()
    try move(to: assigned)
    outbox += session.takeMessages()
  }

  private func savePairing(_ psk: [UInt8]) throws(Refusal) {
    guard channel.category == .pairing, psk.count == X25519Key.byteCount else {
      throw Refusal(
        .pairingFailed, "It sent a pairing key that was not asked for, or is malformed.")
    }
    output.savePairing(psk, of: channel.deviceKey) { [self] refusal in
      guard !isClosed else { return }
      guard refusal == nil else {
        pairing.take()?.finish(refusal)
        return close()
      }
      outbox.append(.pairingSaved)
      renew(with: .init(category: .longTerm, bytes: psk))
    }
  }

  private func renew(with psk: SendspinChannel.PreSharedKey) {
    if let message = channel.renew(with: psk) { outbox.append(message) }
    socket?.requestWrite()
  }
}
