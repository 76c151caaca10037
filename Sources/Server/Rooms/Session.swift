import Core
import Transport
import Wire

/// A member's socket, after its hello. It holds flags for what is due rather than messages, so a
/// slow client gets the newest state and costs no more memory than a quick one.
@MainActor
final class Session: Attendee {
  private static let maxUnsavedAnswers = 4096
  /// In a crowd someone is always coming or going, and the tally already has the count.
  private static let crowdListingInterval = TimeSpan.seconds(10)

  /// Tells the client why, and closes.
  let dismiss: (Refusal) -> Void

  private let socket: WebSocket
  private let directory: Directory
  private let room: LiveRoom
  private let member: MemberID
  private let network: String
  private var listener: Listener?
  private var pulsePlace = 0
  private var isSpectator = false
  /// As the server last measured it.
  private var roundTrip = TimeSpan.zero

  private var welcome: [UInt8]?
  /// Nothing is sent until the token and the role in the welcome are on disk.
  private var isWelcomeSaved = false
  private var unsavedAnswers = 0
  private var hasEnded = false
  private var outbox = Outbox()
  private var reader = Bulletins.Reader()
  private var lastListing = ServerInstant.origin
  private var isMembersDue = true
  private var isNewsDue = true
  private var isOwnVotesDue = true
  private var isOwnMemberDue = false
  private var isAudioDue = false
  private var isPositionDue = false
  /// The quiz's revision at the last score. Nil when another is due regardless.
  private var scoredAt: Int? = 0

  init(
    socket: WebSocket, hello: Hello, roomID: RoomID, network: String, directory: Directory,
    dismiss: @escaping (Refusal) -> Void
  ) throws(Refusal) {
    let (room, member, token) = try directory.reception.admit(hello, to: roomID, from: network)
    (self.room, self.member, self.network, self.dismiss) = (room, member.id, network, dismiss)
    self.socket = socket
    self.directory = directory
    welcome =
      ServerMessage.welcome(
        roomID: roomID.text, roomName: room.model.name, member: member, token: token,
        codec: hello.codec, clock: directory.clockName, site: directory.services.site
      ).json.bytes
    pulsePlace = directory.pulse.add(self)
    room.join(self, as: member)
    setSpectating(hello.isSpectator)
    if room.model.quiz.isOn { measureLink() }
    listen(to: hello.codec, resume: hello.resume)
    // Neither a full disk nor a locked database keeps anyone out.
    directory.services.journal.whenSavedOrStalled { [weak self] in
      guard let self, !hasEnded else { return }
      isWelcomeSaved = true
      self.socket.requestWrite()
    }
  }

  func end() {
    hasEnded = true
    listener.take()?.leave()
    if isSpectator { room.setSpectating(false, member) }
    room.leave(self, as: member)
    directory.pulse.remove(self, from: pulsePlace)
    directory.reception.release(member)
  }

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .hello:
      throw Refusal(.unknownType, "This socket has already said hello.")
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      socket.requestWrite()
    case .listen(let codec, let resume):
      try dispatcher().charge(.setting)
      listen(to: codec, resume: resume)
    case .report(let roundTrip, let outputLatency):
      listener?.report(delay: TimeSpan(nanoseconds: roundTrip.nanoseconds / 2) + outputLatency)
    case .spectate(let spectates):
      try dispatcher().charge(.setting)
      setSpectating(spectates)
    case .intent(let intent, let id):
      try dispatcher().submit(intent, id: id) { [weak self] in self?.answer(id, with: $0) }
    }
  }

  func measureLink() { socket.measureRoundTrip() }

  func note(roundTrip: TimeSpan) {
    self.roundTrip = roundTrip
    if !isSpectator { room.note(roundTrip: roundTrip) }
  }

  func send(_ message: ServerMessage) {
    send(encoded: message.json.bytes)
  }

  func send(encoded text: [UInt8]) {
    if outbox.add(text) { socket.requestWrite() } else { socket.close(.policyViolation) }
  }

  func offerState() { socket.requestWrite() }

  func offerOwnMember() {
    isOwnMemberDue = true
    socket.requestWrite()
  }

  func offerOwnScore() {
    scoredAt = nil
    socket.requestWrite()
  }

  func offerOwnVotes() {
    isOwnVotesDue = true
    offerNews()
  }

  func offerNews() {
    let waits = room.audience.isCrowd && EventLoop.now - lastListing < Self.crowdListingInterval
    isMembersDue = isMembersDue || (!waits && room.bulletins.isNew(.members, to: reader))
    isNewsDue = isOwnVotesDue || room.bulletins.hasNews(for: reader)
    if isMembersDue || isNewsDue { socket.requestWrite() }
  }

  func offerAudio() {
    guard listener != nil else { return }
    isAudioDue = true
    socket.requestWrite()
  }

  /// Once a second.
  func pulse() {
    offerNews()
    guard room.model.playback.timeline.segment(at: EventLoop.now).isPlaying else { return }
    isPositionDue = true
    isAudioDue = listener != nil
    socket.requestWrite()
  }

  var hasMoreToSend: Bool {
    guard isWelcomeSaved else { return false }
    return isAudioDue || isPositionDue || isOwnMemberDue || isMembersDue || !outbox.isEmpty
      || isNewsDue || scoredAt == nil || room.bulletins.isNew(.state, to: reader)
  }

  /// The most urgent message first.
  func nextMessage(in output: inout [UInt8]) -> WebSocket.Kind? {
    guard isWelcomeSaved else { return nil }
    if let text = nextText() {
      output += text
      return .text
    }
    if isAudioDue, writeAudio(to: &output) {
      // The position rides in the audio's header.
      isPositionDue = false
      return .binary
    }
    guard let text = nextNews() ?? nextPosition() else { return nil }
    output += text
    return .text
  }

  /// The member's rights are looked up each time, so a change of them counts at once.
  private func dispatcher() throws(Refusal) -> Dispatcher {
    Dispatcher(
      directory: directory, room: room, caller: try directory.access.caller(member, in: room.id),
      network: network, roundTrip: roundTrip)
  }

  private func setSpectating(_ spectates: Bool) {
    if exchange(&isSpectator, with: spectates) != spectates {
      room.setSpectating(spectates, member)
    }
    if !spectates { room.playerReturned(member) }
  }

  private func answer(_ id: IntentID?, with outcome: Outcome) {
    guard !hasEnded else { return }
    if let id, outcome == .applied {
      acknowledge(id)
    } else if let id, outcome != .accepted {
      send(.result(id, outcome))
    } else if case .refused(let refusal) = outcome {
      send(.error(refusal))
    }
  }

  private func acknowledge(_ id: IntentID) {
    guard unsavedAnswers < Self.maxUnsavedAnswers else { return socket.close(.policyViolation) }
    unsavedAnswers += 1
    directory.services.journal.whenSaved { [weak self] refusal in
      guard let self, !hasEnded else { return }
      unsavedAnswers -= 1
      send(.result(id, refusal.map(Outcome.refused) ?? .applied))
    }
  }

  private func nextText() -> [UInt8]? {
    if let text = welcome.take() ?? outbox.nextClockReply(now: EventLoop.now) { return text }
    // Ahead of the state that it belongs to.
    if exchange(&scoredAt, with: room.model.quiz.revision) != scoredAt, room.model.quiz.game != nil
    {
      return ServerMessage.score(view(), of: member).json.bytes
    }
    if let state = room.bulletins.take(.state, for: &reader, view: view) { return state }
    if exchange(&isOwnMemberDue, with: false) {
      return ServerMessage.you(directory.access.member(member, in: room.id)).json.bytes
    }
    if let text = outbox.nextText() { return text }
    guard exchange(&isMembersDue, with: false) else { return nil }
    lastListing = EventLoop.now
    return room.bulletins.take(.members, for: &reader, view: view)
  }

  private func nextNews() -> [UInt8]? {
    guard isNewsDue else { return nil }
    if let news = room.bulletins.takeNews(for: &reader, view: view) { return news }
    isNewsDue = false
    guard exchange(&isOwnVotesDue, with: false) else { return nil }
    return ServerMessage.votes(PartyView(view()), of: .member(member)).json.bytes
  }

  private func nextPosition() -> [UInt8]? {
    guard exchange(&isPositionDue, with: false) else { return nil }
    let timeline = room.model.playback.timeline
    let instant = max(EventLoop.now, timeline.settlesAt)
    return ServerMessage.position(timeline.segment(at: instant), at: instant).json.bytes
  }

  private func view() -> RoomView { room.view }

  private func writeAudio(to output: inout [UInt8]) -> Bool {
    let wrote = listener?.writeAudio(to: &output) ?? false
    let isShort = listener?.isSatisfied == false
    isAudioDue = wrote && isShort
    if isShort, !wrote { room.audience.awaitAudio(self) }
    return wrote
  }

  private func listen(to codec: Codec?, resume: ResumePoint?) {
    listener.take()?.leave()
    let point = resume?.clock == directory.clockName ? resume : nil
    listener = codec.map { Listener(joining: room, codec: $0, resume: point) }
    offerAudio()
  }
}
