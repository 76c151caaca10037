import Core
import Outputs
import Rooms
import Transport
import Wire

/// A WebSocket that is connected to a relay. Its delegate is the same as that of a socket of the server's own.
@MainActor
final class RemoteSocket: RemoteGuest, RelayedSocket {
  private let tunnel: Int
  private let peer: RelayPeer
  private var delegate: (any WebSocketDelegate)?
  private var isWriteDue = false
  private var closeCode: WebSocket.CloseCode?

  init(_ request: HTTPRequest, tunnel: Int, peer: RelayPeer) {
    self.tunnel = tunnel
    self.peer = peer
    switch peer.hub.services.router.decision(onUpgrade: request, despite: nil) {
    case .accept(let makeDelegate): delegate = makeDelegate(self)
    case .refuse: close(.policyViolation)
    }
  }

  func receive(_ event: GuestEvent) {
    guard closeCode == nil else { return }
    switch event {
    case .data(let bytes, let isText):
      delegate?.socketReceived(Array(bytes), as: isText ? .text : .binary)
    case .roundTrip(let span): delegate?.socketMeasured(roundTrip: max(span, .zero))
    default: break
    }
  }

  func end() { delegate.take()?.socketClosed() }

  func send(_ event: ServerEvent) { peer.send(event, on: tunnel) }

  /// Passes on the delegate's messages. They are all text, as audio goes by the room's channels.
  func write(isSecondPass: Bool) {
    var bytes: [UInt8] = []
    while delegate?.socketWantsMessage(in: &bytes) != nil {
      send(.data(bytes[...]))
      bytes = []
    }
    guard isSecondPass else { return }
    isWriteDue = false
    guard let closeCode else { return }
    send(.close(closeCode))
    peer.endSoon(tunnel)
  }

  // MARK: RelayedSocket

  var inputAge: TimeSpan { .zero }
  var securePort: Int? { peer.securePort }

  func markGreeted() { send(.greeted) }
  func measureRoundTrip() { send(.measureRoundTrip) }

  func requestWrite() {
    if !exchange(&isWriteDue, with: true) { peer.hub.requestWrite(to: self) }
  }

  func close(_ code: WebSocket.CloseCode) {
    closeCode = closeCode ?? code
    requestWrite()
  }

  func makeFeed(of room: RoomController, withParty: Bool) -> any Feed {
    RemoteFeed(of: room, for: self, withParty: withParty, publishers: peer.hub.publishers)
  }
}

/// Has a relay run a `RoomFeed` for the socket. The server then does nothing for a member who only listens.
@MainActor
private final class RemoteFeed: Feed {
  private let room: RoomController
  private let socket: RemoteSocket
  private let getsParty: Bool
  private let publishers: Publishers
  private var isAttached = false
  private var listening = ServerEvent.listen(nil, resume: nil)

  init(of room: RoomController, for socket: RemoteSocket, withParty: Bool, publishers: Publishers) {
    self.room = room
    self.socket = socket
    self.publishers = publishers
    getsParty = withParty
  }

  var hasMoreToSend: Bool { !isAttached }
  var isToppingUp: Bool { false }
  var awaitsBroadcast: Bool { publishers.hasUnsentChanges(in: room.id) }

  func listen(to codec: Codec?, resume: ResumePoint?) {
    listening = .listen(codec, resume: resume)
    if isAttached { socket.send(listening) }
  }

  /// The session first asks for this once it has sent the welcome, so this is when the relay's feed
  /// starts. The state goes with that order, and so there is never one to return.
  func nextState() -> [UInt8]? {
    guard !exchange(&isAttached, with: true) else { return nil }
    var cursor = BroadcastCache.Cursor()
    let state = room.messages.take(.state, for: &cursor) ?? []
    socket.send(.attach(room.id, withParty: getsParty, state: state[...], revision: cursor[.state]))
    socket.send(listening)
    return nil
  }

  func end() {
    if isAttached { socket.send(.detach) }
  }

  // The relay sees to the rest.
  func noteReport(roundTrip: TimeSpan, outputLatency: TimeSpan) {}
  func noteProbe(at instant: ServerInstant) {}
  func stateChanged() {}
  func partyChanged() {}
  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? { nil }
}
