import Core
import Crypto
import Rooms
import Runtime
import Store
import Transport
import Wire

/// A member's socket, after its hello: their membership, their intents, and the messages that are for
/// them alone. Its `Feed` gives what all members get.
@MainActor
final class Session: SocketSession, RoomClient {
  private static let maxUnsavedAnswers = 4096

  private let socket: any MessageSocket
  private let output: WebSocketOutput
  private let room: RoomController
  private let member: MemberID
  private let network: String
  /// Tells the client why it may not stay, and ends this session.
  private let dismiss: (Refusal) -> Void
  private let feed: any Feed
  private var isSpectator = false
  private var isDisplay = false
  /// As the server last measured it.
  private var roundTrip = TimeSpan.zero
  private var unsavedAnswers = 0
  private var hasEnded = false

  private var welcome: [UInt8]?
  /// Nothing is sent until the token and the role in the welcome are on disk.
  private var isWelcomeSaved = false
  private var outbox = Outbox()
  /// A speaker is told nothing of the members, the queue or the chat.
  private let getsParty: Bool
  private var isOwnVotesDue: Bool
  private var isOwnMemberDue = false
  /// The quiz's revision when the last score was sent. Nil when another is due in any case.
  private var scoredRevision: Int? = 0

  init(
    _ admission: Members.Admission, hello: Hello, socket: any MessageSocket, network: String,
    output: WebSocketOutput, dismiss: @escaping (Refusal) -> Void
  ) {
    room = admission.room
    member = admission.member.id
    self.socket = socket
    self.network = network
    self.output = output
    self.dismiss = dismiss
    getsParty = !admission.member.profile.isSpeaker
    isOwnVotesDue = getsParty
    feed = output.makeFeed(of: room, for: socket, withParty: getsParty)
    let listenKey = getsParty ? room.saved.keys.listener : nil
    welcome =
      ServerMessage.welcome(
        room: (room.id, room.model.name, listenKey), member: admission.member,
        token: admission.token, codec: hello.codec, clock: output.feeds.clockName,
        site: output.site(for: socket)
      ).json.bytes
    room.join(self, as: admission.member)
    setSpectating(hello.isSpectator, asDisplay: hello.isDisplay)
    if room.model.quiz.isOn { socket.measureRoundTrip() }
    feed.listen(to: hello.codec, resume: hello.resume)
    // Neither a full disk nor a locked database keeps anyone out.
    output.store.whenSavedOrStalled { [weak self] in
      guard let self, !hasEnded else { return }
      isWelcomeSaved = true
      self.socket.requestWrite()
    }
  }

  func end() {
    hasEnded = true
    feed.end()
    if isSpectator { room.setSpectating(false, member) }
    if isDisplay { room.setDisplaying(false, member) }
    room.leave(self, as: member)
  }

  // MARK: From the client

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .hello:
      throw Refusal(.unknownType, "This socket has already said hello.")
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      feed.noteProbe(at: received)
      socket.requestWrite()
    case .listen(let codec, let resume):
      try output.dispatcher.charge(.setting, to: origin())
      feed.listen(to: codec, resume: resume)
    case .report(let roundTrip, let outputLatency):
      feed.noteReport(roundTrip: roundTrip, outputLatency: outputLatency)
    case .spectate(let spectates, let displays):
      try output.dispatcher.charge(.setting, to: origin())
      setSpectating(spectates, asDisplay: displays)
    case .intent(let intent, let id):
      try output.dispatcher.submit(intent, id: id, from: origin()) { [weak self] in
        self?.answer(id, with: $0)
      }
    }
  }

  func noteRoundTrip(_ roundTrip: TimeSpan) {
    self.roundTrip = roundTrip
    if !isSpectator { room.noteRoundTrip(roundTrip) }
  }

  /// The member's rights are looked up each time, so that a change to them counts at once.
  private func origin() throws(Refusal) -> IntentDispatcher.Origin {
    let caller = try output.members.access.caller(member, in: room.id)
    return IntentDispatcher.Origin(
      room: room, caller: caller, network: network, roundTrip: roundTrip)
  }

  private func setSpectating(_ onlyWatches: Bool, asDisplay displays: Bool) {
    if displays != isDisplay { room.setDisplaying(displays, member) }
    isDisplay = displays
    let spectates = onlyWatches || displays
    if spectates != isSpectator { room.setSpectating(spectates, member) }
    isSpectator = spectates
    if !spectates { room.playerReturned(member) }
  }

  private func answer(_ id: IntentID?, with outcome: Outcome) {
    guard !hasEnded else { return }
    if let id, outcome == .applied {
      acknowledgeWhenSaved(id)
    } else if let id, outcome != .accepted {
      send(.result(id, outcome))
    } else if case .refused(let refusal) = outcome {
      send(.error(refusal))
    }
  }

  private func acknowledgeWhenSaved(_ id: IntentID) {
    guard unsavedAnswers < Self.maxUnsavedAnswers else { return socket.close(.policyViolation) }
    unsavedAnswers += 1
    output.store.whenSaved { [weak self] refusal in
      guard let self, !hasEnded else { return }
      unsavedAnswers -= 1
      send(.result(id, refusal.map(Outcome.refused) ?? .applied))
    }
  }

  // MARK: From the room

  func receive(_ notice: RoomNotice) {
    switch notice {
    case .stateChanged:
      feed.stateChanged()
      if scoredRevision != room.quizRevision { socket.requestWrite() }
    case .partyChanged:
      feed.partyChanged()
    case .ownMemberChanged:
      isOwnMemberDue = true
      socket.requestWrite()
    case .ownVotesChanged:
      isOwnVotesDue = getsParty
      feed.partyChanged()
      socket.requestWrite()
    case .ownScoreChanged:
      scoredRevision = nil
      socket.requestWrite()
    case .text(let text):
      send(text: text)
    case .measureRoundTrip:
      socket.measureRoundTrip()
    case .dismissed(let refusal):
      dismiss(refusal)
    }
  }

  func send(_ message: ServerMessage) { send(text: message.json.bytes) }

  private func send(text: [UInt8]) {
    let fits = outbox.add(text)
    if fits { socket.requestWrite() } else { socket.close(.policyViolation) }
  }

  // MARK: To the client

  var isToppingUp: Bool { feed.isToppingUp }

  var hasMoreToSend: Bool {
    guard isWelcomeSaved else { return false }
    return isOwnMemberDue || isOwnVotesDue || !outbox.isEmpty || scoredRevision == nil
      || feed.hasMoreToSend
  }

  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    guard isWelcomeSaved else { return nil }
    if let text = nextUrgentText() {
      buffer += text
      return .text
    }
    if let kind = feed.nextMessage(in: &buffer) { return kind }
    guard !feed.awaitsBroadcast, let text = nextOwnVotes() else { return nil }
    buffer += text
    return .text
  }

  private func nextUrgentText() -> [UInt8]? {
    // A score goes ahead of the state that it belongs to, and a result behind it.
    let leading =
      welcome.take() ?? outbox.nextClockReply(now: output.scheduler.now) ?? nextScore()
      ?? feed.nextState()
    guard leading == nil, !feed.awaitsBroadcast else { return leading }
    return nextOwnMember() ?? outbox.nextText()
  }

  private func nextScore() -> [UInt8]? {
    guard scoredRevision != room.quizRevision else { return nil }
    scoredRevision = room.quizRevision
    guard room.model.quiz.game != nil else { return nil }
    return ServerMessage.score(room.view, of: member).json.bytes
  }

  private func nextOwnMember() -> [UInt8]? {
    guard isOwnMemberDue else { return nil }
    isOwnMemberDue = false
    return ServerMessage.you(output.members.access.member(member, in: room.id)).json.bytes
  }

  private func nextOwnVotes() -> [UInt8]? {
    guard isOwnVotesDue else { return nil }
    isOwnVotesDue = false
    return ServerMessage.votes(PartyView(room.view), of: .member(member)).json.bytes
  }
}
