import Core
import Crypto
import Rooms
import Transport
import Wire

/// The socket of a browser that is a speaker. Each time that it is given a room, or loses it, the
/// socket starts over with a welcome.
@MainActor
final class BrowserSpeaker: SocketSession, SpeakerConnection {
  /// Whoever knows a speaker's identity hears its room, so it must be too long to guess.
  private static let identityLengths = 20...200

  let kind = Speakers.Kind.browser
  private let socket: any MessageSocket
  private let network: String
  private let output: WebSocketOutput
  private let dismiss: (Refusal) -> Void
  private var hello: Hello
  private var member = MemberID(0)
  private var room: RoomController?
  private var session: (any SocketSession)?

  init(
    hello: Hello, socket: any MessageSocket, network: String, output: WebSocketOutput,
    dismiss: @escaping (Refusal) -> Void
  ) throws(Refusal) {
    let lengths = Self.identityLengths
    guard let identity = hello.speaker, lengths.contains(identity.utf8.count) else {
      throw Refusal(
        .invalidField,
        "\"speaker\" must be a secret of \(lengths.lowerBound) to \(lengths.upperBound) characters."
      )
    }
    try output.limiter.charge(.rejoin, to: [.address(network)])
    self.hello = hello
    self.socket = socket
    self.network = network
    self.output = output
    self.dismiss = dismiss
    member = try output.speakers.connect(self, identity: identity, name: hello.name ?? "Speaker")
    do {
      try move(to: output.speakers.room(of: member))
    } catch {
      end()
      throw error
    }
  }

  func move(to new: RoomController?) throws(Refusal) {
    guard new !== room || session == nil else { return }
    try new?.model.roster.checkSpace()
    session.take()?.end()
    room = new
    defer { hello.resume = nil }
    guard let new else {
      let waiting = output.members.access.member(member, in: nil)
      session = IdleSession(member: waiting, socket: socket, output: output)
      return
    }
    session = Session(
      output.members.admitSpeaker(member, to: new), hello: hello, socket: socket, network: network,
      output: output, dismiss: { [weak self] _ in try? self?.move(to: nil) })
  }

  func closeAsReplaced() {
    dismiss(Refusal(.removed, "This speaker has been opened in another tab."))
  }

  var hasMoreToSend: Bool { session?.hasMoreToSend ?? false }

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .intent(.device(.configure), _), .time, .listen, .report:
      try session?.receive(message, at: received)
    case .intent, .spectate, .hello:
      throw Refusal(.forbidden, "A speaker only plays, and changes its own settings.")
    }
  }

  func send(_ message: ServerMessage) { session?.send(message) }

  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    session?.nextMessage(in: &buffer)
  }

  func noteRoundTrip(_ roundTrip: TimeSpan) {}

  func end() {
    session.take()?.end()
    output.speakers.disconnect(self, of: member)
  }
}
