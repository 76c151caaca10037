import Core
import Crypto
import Rooms
import Runtime
import Store
import Stream
import Transport
import Wire

/// A member's socket, after its hello. It holds flags for what is due rather than messages, so a
/// slow client gets the newest state and costs no more memory than a quick one.
@MainActor
final class Session: SocketSession, RoomClient, StreamOutput {
  private static let maxUnsavedAnswers = 4096
  /// In a crowd someone is always coming or going, and the tally already has the count.
  private static let crowdListingInterval = TimeSpan.seconds(10)

  private let socket: any MessageSocket
  private let output: WebSocketOutput
  private let room: RoomController
  private let member: MemberID
  private let network: String
  /// Tells the client why it may not stay, and ends this session.
  private let dismiss: (Refusal) -> Void
  /// Nil for a member who wants no audio.
  private var subscription: Subscription?
  private var voice: VoiceSubscription?
  private var scheduleSlot = 0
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
  private var cursor = BroadcastCache.Cursor()
  private var lastListing = ServerInstant.origin
  /// A speaker is told nothing of the members, the queue or the chat.
  private let getsParty: Bool
  private var isMembersDue: Bool
  private var isPartyDue: Bool
  private var isOwnVotesDue = true
  private var isOwnMemberDue = false
  private var isAudioDue = false
  private(set) var isToppingUp = false
  private var pairing = ReplyPairing()
  private var isVoiceDue = false
  private var isPositionDue = false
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
    isMembersDue = getsParty
    isPartyDue = getsParty
    let listenKey = getsParty ? room.saved.keys.listener : nil
    welcome =
      ServerMessage.welcome(
        room: (room.id, room.model.name, listenKey), member: admission.member,
        token: admission.token, codec: hello.codec, clock: output.clockName, site: output.site
      ).json.bytes
    scheduleSlot = output.schedule.add(self)
    room.join(self, as: admission.member)
    setSpectating(hello.isSpectator, asDisplay: hello.isDisplay)
    if room.model.quiz.isOn { socket.measureRoundTrip() }
    listen(to: hello.codec, resume: hello.resume)
    // Neither a full disk nor a locked database keeps anyone out.
    output.store.whenSavedOrStalled { [weak self] in
      guard let self, !hasEnded else { return }
      isWelcomeSaved = true
      self.socket.requestWrite()
    }
  }

  func end() {
    hasEnded = true
    subscription?.cancel()
    subscription = nil
    voice.take()?.cancel()
    if isSpectator { room.setSpectating(false, member) }
    if isDisplay { room.setDisplaying(false, member) }
    room.leave(self, as: member)
    output.schedule.remove(self, from: scheduleSlot)
  }

  private var now: ServerInstant { output.scheduler.now }
  private var cache: BroadcastCache { room.broadcast.cache }

  // MARK: From the client

  func receive(_ message: ClientMessage, at received: ServerInstant) throws(Refusal) {
    switch message {
    case .hello:
      throw Refusal(.unknownType, "This socket has already said hello.")
    case .time(let sent):
      outbox.addProbe(sent: sent, received: received)
      let isPaired = pairing.noteProbe(at: received, roomSize: room.broadcast.clientCount)
      if isPaired, subscription != nil { topUpWithReply() }
      socket.requestWrite()
    case .listen(let codec, let resume):
      try output.dispatcher.charge(.setting, to: origin())
      listen(to: codec, resume: resume)
    case .report(let roundTrip, let outputLatency):
      subscription?.setDelay(TimeSpan(nanoseconds: roundTrip.nanoseconds / 2) + outputLatency)
    case .spectate(let spectates, let displays):
      try output.dispatcher.charge(.setting, to: origin())
      setSpectating(spectates, asDisplay: displays)
    case .intent(let intent, let id):
      try output.dispatcher.submit(intent, id: id, from: origin()) { [weak self] in
        self?.answer(id, with: $0)
      }
    }
  }

  private func topUpWithReply() {
    scheduleSlot = output.schedule.followProbe(of: self, in: scheduleSlot)
    checkParty()
    topUp()
  }

  private func topUp() {
    // A listener who is still catching up after a seek gets one message a turn, like everyone else.
    isToppingUp = !isAudioDue
    isAudioDue = true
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

  private func listen(to codec: Codec?, resume: ResumePoint?) {
    subscription?.cancel()
    subscription = nil
    voice.take()?.cancel()
    guard let codec else { return }
    var start = RingCursor(codec: codec)
    if let resume, resume.clock == output.clockName {
      start = RingCursor(codec: codec, resuming: resume.epoch, from: resume.from)
    }
    subscription = room.stream.subscribe(self, at: start, delay: SpliceLead.typicalDelay)
    voice = VoiceSubscription(to: room.voice, codec: codec) { [unowned self] in
      isVoiceDue = true
      socket.requestWrite()
    }
    streamHasAudio()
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

  // MARK: From the room, its stream and the schedule

  func receive(_ notice: RoomNotice) {
    switch notice {
    case .stateChanged:
      socket.requestWrite()
    case .partyChanged:
      checkParty()
    case .ownMemberChanged:
      isOwnMemberDue = true
      socket.requestWrite()
    case .ownVotesChanged:
      isOwnVotesDue = true
      checkParty()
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

  func streamHasAudio() {
    isToppingUp = false
    isAudioDue = true
    socket.requestWrite()
  }

  /// Called once a second, to top the audio up or else send the position.
  func tick() {
    checkParty()
    let now = now
    guard subscription?.hasAudio(within: SendSchedule.maxShortfall, now: now) != true,
      room.stream.timeline.segment(at: now).isPlaying
    else { return }
    isPositionDue = true
    if subscription != nil { topUp() }
    socket.requestWrite()
  }

  func send(_ message: ServerMessage) { send(text: message.json.bytes) }

  private func send(text: [UInt8]) {
    let fits = outbox.add(text)
    if fits { socket.requestWrite() } else { socket.close(.policyViolation) }
  }

  private func checkParty() {
    guard getsParty else { return }
    let listingWaits = room.broadcast.isCrowd && now - lastListing < Self.crowdListingInterval
    if !listingWaits, cache.isNew(.members, to: cursor) { isMembersDue = true }
    isPartyDue = isOwnVotesDue || cache.hasPartyMessage(for: cursor)
    if isMembersDue || isPartyDue { socket.requestWrite() }
  }

  // MARK: To the client

  var hasMoreToSend: Bool {
    guard isWelcomeSaved else { return false }
    return isAudioDue || isVoiceDue || isPositionDue || isOwnMemberDue || isMembersDue
      || !outbox.isEmpty
      || isPartyDue || scoredRevision == nil || cache.isNew(.state, to: cursor)
  }

  func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    guard isWelcomeSaved else { return nil }
    if let text = nextUrgentText() {
      buffer += text
      return .text
    }
    if let voice = nextVoice() {
      voice.write(to: &buffer)
      return .binary
    }
    if let audio = nextAudio() {
      audio.write(to: &buffer, sharing: &output.packetBytes)
      // The audio's header has the position.
      isPositionDue = false
      return .binary
    }
    guard let text = nextPartyText() ?? nextPosition() else { return nil }
    buffer += text
    return .text
  }

  private func nextUrgentText() -> [UInt8]? {
    // A score goes ahead of the state that it belongs to.
    welcome.take() ?? outbox.nextClockReply(now: now) ?? nextScore()
      ?? cache.take(.state, for: &cursor) ?? nextOwnMember() ?? outbox.nextText() ?? nextMembers()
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

  private func nextMembers() -> [UInt8]? {
    guard isMembersDue else { return nil }
    isMembersDue = false
    lastListing = now
    return cache.take(.members, for: &cursor)
  }

  private func nextAudio() -> AudioMessage? {
    guard isAudioDue else { return nil }
    isAudioDue = false
    guard let subscription else { return nil }
    let now = now
    let run = subscription.takePackets(now: now)
    let needsMore = !subscription.isCaughtUp(now: now)
    guard let run else {
      if needsMore { subscription.waitForAudio() }
      return nil
    }
    isAudioDue = needsMore
    output.countAudioMessage(isLate: run.followsGap)
    return AudioMessage(run, of: subscription)
  }

  private func nextVoice() -> AudioMessage? {
    guard isVoiceDue, let subscription = voice?.subscription,
      let run = subscription.takePackets(now: now)
    else {
      isVoiceDue = false
      return nil
    }
    var message = AudioMessage(run, of: subscription)
    message.kind = .voice
    return message
  }

  private func nextPartyText() -> [UInt8]? {
    guard isPartyDue else { return nil }
    if let text = cache.takePartyMessage(for: &cursor) { return text }
    isPartyDue = false
    guard isOwnVotesDue else { return nil }
    isOwnVotesDue = false
    return ServerMessage.votes(PartyView(room.view), of: .member(member)).json.bytes
  }

  private func nextPosition() -> [UInt8]? {
    guard isPositionDue else { return nil }
    isPositionDue = false
    let timeline = room.stream.timeline
    let instant = max(now, timeline.settlesAt)
    return ServerMessage.position(timeline.segment(at: instant), at: instant).json.bytes
  }
}

extension AudioMessage {
  @MainActor fileprivate init(_ run: PacketRun, of subscription: Subscription) {
    self.init(
      codec: subscription.codec, start: run.start, skippedFrames: run.skippedFrames,
      restarts: run.restarts, packets: run.packets, timeline: subscription.timeline)
  }
}
