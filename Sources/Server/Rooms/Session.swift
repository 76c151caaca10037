import Core
import Transport
import Wire

/// A member's socket, after its hello. It holds flags for what is due rather than messages, so a
/// slow client gets the newest state and costs no more memory than a quick one.
@MainActor
final class Session: Attendee {
  private static let mostUnsavedAnswers = 4096

  private let socket: WebSocket
  private let directory: Directory
  private let room: LiveRoom
  private let member: Member
  private var listener: Listener?
  private var pulsePlace = 0

  private var welcome: [UInt8]?
  /// Nothing is sent until the token and the role in the welcome are on disk.
  private var isWelcomeSaved = false
  private var unsavedAnswers = 0
  private var hasEnded = false
  private var outbox = Outbox()
  private var stateRevision = 0
  private var membersRevision = 0
  private var isMembersDue = true
  private var isOwnMemberDue = false
  private var isAudioDue = false
  private var isPositionDue = false
  /// For the messages that make work for the whole room.
  private var changes = RateLimit(perSecond: 10)

  init(socket: WebSocket, hello: Hello, roomID: RoomID, directory: Directory) throws(Refusal) {
    let token: String
    (room, member, token) = try directory.admit(hello, to: roomID)
    self.socket = socket
    self.directory = directory
    welcome =
      ServerMessage.welcome(
        roomID: roomID.text, roomName: room.model.name, member: member, token: token,
        codec: hello.codec, clock: directory.clockName
      ).json.bytes
    pulsePlace = directory.pulse.add(self)
    room.join(self, as: member)
    listen(to: hello.codec, resume: hello.resume)
    // A full disk keeps nobody out.
    directory.services.journal.whenSaved { [weak self] _ in
      guard let self, !hasEnded else { return }
      isWelcomeSaved = true
      self.socket.requestWrite()
    }
  }

  func end() {
    hasEnded = true
    listener.take()?.leave()
    room.leave(self, as: member.id)
    directory.pulse.remove(self, from: pulsePlace)
    directory.release(member.id)
  }

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .hello:
      throw Refusal(.unknownType, "This socket has already said hello.")
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      socket.requestWrite()
    case .listen(let codec, let resume):
      try admitChange(now: received)
      listen(to: codec, resume: resume)
    case .report(let roundTrip, let outputLatency):
      listener?.report(delay: TimeSpan(nanoseconds: roundTrip.nanoseconds / 2) + outputLatency)
    case .rename(let name):
      try admitChange(now: received)
      directory.change(member.id) { $0.name = name }
    case .intent(let intent, let id):
      switch intent {
      case .device, .options: try admitChange(now: received)
      case .playback: break
      }
      let outcome = directory.submit(
        intent, id: id, to: room, from: .member(member.id), role: member.role)
      if let id, outcome == .applied {
        acknowledge(id)
      } else if let id, outcome != .accepted {
        send(.result(id, outcome))
      } else if case .refused(let refusal) = outcome {
        throw refusal
      }
    }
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

  func offerMembers() {
    guard membersRevision != room.members.revision else { return }
    isMembersDue = true
    socket.requestWrite()
  }

  func offerAudio() {
    guard listener != nil else { return }
    isAudioDue = true
    socket.requestWrite()
  }

  /// Once a second.
  func pulse() {
    offerMembers()
    guard room.model.playback.timeline.segment(at: EventLoop.now).isPlaying else { return }
    isPositionDue = true
    isAudioDue = listener != nil
    socket.requestWrite()
  }

  var hasMoreToSend: Bool {
    guard isWelcomeSaved else { return false }
    return isAudioDue || isPositionDue || isOwnMemberDue || isMembersDue || !outbox.isEmpty
      || stateRevision != room.state.revision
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
    guard exchange(&isPositionDue, with: false) else { return nil }
    let timeline = room.model.playback.timeline
    let instant = max(EventLoop.now, timeline.settlesAt)
    output += ServerMessage.position(timeline.segment(at: instant), at: instant).json.bytes
    return .text
  }

  private func acknowledge(_ id: IntentID) {
    guard unsavedAnswers < Self.mostUnsavedAnswers else { return socket.close(.policyViolation) }
    unsavedAnswers += 1
    directory.services.journal.whenSaved { [weak self] refusal in
      guard let self, !hasEnded else { return }
      unsavedAnswers -= 1
      send(.result(id, refusal.map(Outcome.refused) ?? .applied))
    }
  }

  private func nextText() -> [UInt8]? {
    if let text = welcome.take() ?? outbox.nextClockReply(now: EventLoop.now) { return text }
    if stateRevision != room.state.revision {
      stateRevision = room.state.revision
      return room.stateMessage()
    }
    if exchange(&isOwnMemberDue, with: false) {
      return ServerMessage.you(directory.access.member(member.id, as: member.role)).json.bytes
    }
    if let text = outbox.nextText() { return text }
    guard exchange(&isMembersDue, with: false) else { return nil }
    membersRevision = room.members.revision
    return room.membersMessage()
  }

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

  private func admitChange(now: ServerInstant) throws(Refusal) {
    guard changes.allows(now: now) else {
      throw Refusal(.rateLimited, "Too many changes at once. Try again in a second.")
    }
  }
}
