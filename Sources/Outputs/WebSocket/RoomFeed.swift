package import Core
package import Rooms
package import Stream
package import Transport
package import Wire

/// A room as its feeds read it: the room itself, or a relay's copy.
@MainActor
package protocol FeedSource: AnyObject {
  var stream: RoomStream { get }
  var voice: RoomStream { get }
  var messages: any SharedMessages { get }
  /// Those that this process feeds.
  var clientCount: Int { get }
  var isCrowd: Bool { get }
}

extension RoomController: FeedSource {
  package var messages: any SharedMessages { broadcast.cache }
  package var clientCount: Int { broadcast.clientCount }
  package var isCrowd: Bool { broadcast.isCrowd }
}

/// The feed of a socket that this process holds. It keeps flags for what is due rather than messages,
/// so a slow client gets the newest state and costs no more memory than a quick one.
@MainActor
package final class RoomFeed: Feed, StreamOutput {
  /// In a crowd someone is always coming or going, and the tally already has the count.
  private static let crowdListingInterval = TimeSpan.seconds(10)

  package private(set) var isToppingUp = false
  private let socket: any MessageSocket
  private let room: any FeedSource
  private let messages: any SharedMessages
  private let context: FeedContext
  /// A speaker is told nothing of the members, the queue or the chat.
  private let getsParty: Bool
  /// Nil for a member who wants no audio.
  private var subscription: Subscription?
  private var voice: VoiceSubscription?
  /// From the socket to the listener's ear, as last reported.
  private var delay = SpliceLead.typicalDelay
  private var scheduleSlot = 0
  private var cursor: BroadcastCache.Cursor
  private var nextCrowdListing = ServerInstant.origin
  private var pairing = ReplyPairing()
  private var isMembersDue: Bool
  private var isPartyDue: Bool
  private var isAudioDue = false
  private var isVoiceDue = false
  private var isPositionDue = false

  /// `cursor` says what the client has had already. Follow with `end`.
  package init(
    of room: any FeedSource, for socket: any MessageSocket, withParty: Bool,
    after cursor: BroadcastCache.Cursor = BroadcastCache.Cursor(), context: FeedContext
  ) {
    self.socket = socket
    self.room = room
    self.context = context
    self.cursor = cursor
    messages = room.messages
    getsParty = withParty
    isMembersDue = withParty
    isPartyDue = withParty
    scheduleSlot = context.schedule.add(self)
  }

  package func end() {
    listen(to: nil, resume: nil)
    context.schedule.remove(self, from: scheduleSlot)
  }

  private var now: ServerInstant { context.serverTime() }

  // MARK: From the client

  package func listen(to codec: Codec?, resume: ResumePoint?) {
    subscription.take()?.cancel()
    voice.take()?.cancel()
    guard let codec else { return }
    var start = RingCursor(codec: codec)
    if let resume, resume.clock == context.clockName {
      start = RingCursor(codec: codec, resuming: resume.epoch, from: resume.from)
    }
    subscription = room.stream.subscribe(self, at: start, delay: delay)
    voice = VoiceSubscription(to: room.voice, codec: codec) { [unowned self] in
      isVoiceDue = true
      socket.requestWrite()
    }
    streamHasAudio()
  }

  package func noteReport(roundTrip: TimeSpan, outputLatency: TimeSpan) {
    delay = TimeSpan(nanoseconds: roundTrip.nanoseconds / 2) + outputLatency
    subscription?.setDelay(delay)
  }

  package func noteProbe(at instant: ServerInstant) {
    let isPaired = pairing.noteProbe(at: instant, roomSize: room.clientCount)
    guard isPaired, subscription != nil else { return }
    scheduleSlot = context.schedule.followProbe(of: self, in: scheduleSlot)
    partyChanged()
    topUp()
  }

  // MARK: From the room, its stream and the schedule

  package func stateChanged() { socket.requestWrite() }

  package func partyChanged() {
    guard getsParty else { return }
    let listingWaits = room.isCrowd && now < nextCrowdListing
    if !listingWaits, messages.isNew(.members, to: cursor) { isMembersDue = true }
    isPartyDue = messages.hasPartyMessage(for: cursor)
    if isMembersDue || isPartyDue { socket.requestWrite() }
  }

  package func streamHasAudio() {
    isToppingUp = false
    isAudioDue = true
    socket.requestWrite()
  }

  /// Called once a second, to top the audio up or else send the position.
  func tick() {
    partyChanged()
    let now = now
    guard subscription?.hasAudio(within: SendSchedule.maxShortfall, now: now) != true,
      room.stream.timeline.segment(at: now).isPlaying
    else { return }
    isPositionDue = true
    if subscription != nil { topUp() }
    socket.requestWrite()
  }

  private func topUp() {
    // A listener who is still catching up after a seek gets one message a turn, like everyone else.
    isToppingUp = !isAudioDue
    isAudioDue = true
  }

  // MARK: To the client

  package var awaitsBroadcast: Bool { false }

  package var hasMoreToSend: Bool {
    isAudioDue || isVoiceDue || isPositionDue || isMembersDue || isPartyDue
      || messages.isNew(.state, to: cursor)
  }

  package func nextState() -> [UInt8]? { messages.take(.state, for: &cursor) }

  package func nextMessage(in buffer: inout [UInt8]) -> WebSocket.Kind? {
    if let members = nextMembers() {
      buffer += members
      return .text
    }
    if let voice = nextVoice() {
      voice.write(to: &buffer)
      return .binary
    }
    if let audio = nextAudio() {
      audio.write(to: &buffer, sharing: &context.packetBytes)
      // The audio's header has the position.
      isPositionDue = false
      return .binary
    }
    guard let text = nextPartyText() ?? nextPosition() else { return nil }
    buffer += text
    return .text
  }

  private func nextMembers() -> [UInt8]? {
    guard isMembersDue else { return nil }
    isMembersDue = false
    let listing = messages.take(.members, for: &cursor)
    if listing != nil { nextCrowdListing = now + Self.crowdListingInterval }
    return listing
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
    context.countAudioMessage(isLate: run.followsGap)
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
    let text = messages.takePartyMessage(for: &cursor)
    isPartyDue = text != nil
    return text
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
