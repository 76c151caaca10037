/// A room's whole state and rules. It checks who may ask what, and passes each intent to the part
/// that handles it. After each call, carry out the effects from `takeEffects`.
package struct Room: Sendable {
  package private(set) var name: String
  package internal(set) var options: RoomOptions
  package internal(set) var queueScheduler: QueueScheduler
  package private(set) var chat = ChatLog()
  package var quiz: QuizSession
  package internal(set) var live = LiveSession()
  var following: Following?
  /// The timeline of the room that this one follows. Set this before each event.
  package var leaderTimeline: Timeline?
  package internal(set) var sleep: SleepTimer?
  /// An alarm's rise, or the fade of a sleep timer that has just ended.
  var runningFade: Fade?
  /// The entries that the latest alarm added.
  var alarmEntries: Set<QueueEntry> = []
  package var roster: Roster
  /// How far ahead a splice must be placed to reach the listeners in time.
  package var spliceLead = SpliceLead.minSpan {
    didSet {
      queueScheduler.playback.lead = spliceLead
      quiz.setLead(spliceLead)
      live.changePlayback { [spliceLead] in $0.lead = spliceLead }
    }
  }
  /// Of the live items that are running, at this room's live delay.
  package var liveWindows: [TrackID: LiveWindow] = [:] {
    didSet {
      queueScheduler.playback.liveWindows = liveWindows
      live.changePlayback { [liveWindows] in $0.liveWindows = liveWindows }
    }
  }
  /// The latest test sound, which may be over.
  package private(set) var signal: Signal?
  /// The latest one, which may be over.
  package internal(set) var talkOver: TalkOver?
  package private(set) var lastAction: LastAction?
  var undoHistory = UndoHistory()
  private var recentIntents = RecentIntents()
  private let limits: Limits

  /// Starts paused and alone. Send `play` if the snapshot's bookmark was playing, and `follow` its leader.
  package init(_ snapshot: RoomSnapshot, limits: Limits, seed: UInt64 = 0) {
    name = snapshot.name
    options = snapshot.options
    sleep = snapshot.sleep
    self.limits = limits
    queueScheduler = QueueScheduler(snapshot, seed: seed)
    quiz = QuizSession(limits: limits, seed: seed)
    roster = Roster(limit: limits.listenersPerRoom)
  }

  /// The playback that members are shown. In a quiz it shows only when there is sound.
  package var visiblePlayback: Playback { quiz.redacted ?? activePlayback }
  /// The playback whose queue members are shown. They see it while a live source has set it aside.
  package var listedPlayback: Playback { quiz.redacted ?? queuePlayback }
  /// The playback that is really heard. Only the audio path may read it.
  package var activePlayback: Playback { takeover?.playback ?? queuePlayback }
  /// The playback of the room's own queue, even while that is set aside.
  package var queuePlayback: Playback { queueScheduler.playback }

  var takeover: Takeover? { quiz.takeover ?? live.takeover ?? following?.takeover }

  /// When to send `deadlinePassed`.
  package var deadline: ServerInstant? {
    [activePlayback.deadline, activePlayback.nextTrackChange, quiz.game?.deadline, sleepDeadline]
      .compactMap(\.self).min()
  }

  /// The state to save. It leaves out any takeover, so a restart restores the room as it was before.
  package func snapshot(now: ServerInstant) -> RoomSnapshot {
    var snapshot = RoomSnapshot(name: name, bookmark: queuePlayback.bookmark(now: now))
    if takeover?.wasRoomPlaying == true { snapshot.bookmark.isPlaying = true }
    snapshot.options = options
    snapshot.leader = leader
    snapshot.sleep = sleep
    snapshot.board = queueScheduler.board
    snapshot.line = queueScheduler.line
    snapshot.history = queueScheduler.history
    snapshot.episodes = queueScheduler.episodes
    return snapshot
  }

  /// The DJ whose track is playing, if they are in the line and in the room.
  package func turn(now: ServerInstant) -> MemberID? {
    guard !queueScheduler.line.order.isEmpty,
      let member = queueScheduler.current(now: now)?.addedBy?.sender?.member
    else { return nil }
    return queueScheduler.line.order.contains(member) && roster[member] != nil ? member : nil
  }

  package func showsLibrary(to caller: Caller) -> Bool { caller.role >= .dj || options.requests }

  package func allowsControl(_ caller: Caller) -> Bool {
    caller.role >= .dj || (options.mode == .everyone && !caller.isMuted)
  }

  /// Refuses a preview to anyone who may be playing a quiz, as they could try each choice by ear.
  package func checkPreview(by caller: Caller) throws(Refusal) {
    let mayPlay = caller.sender.member.map { roster[$0] != nil || quiz.game?.scoreboard[$0] != nil }
    if mayPlay ?? true { try quiz.checkIdle() }
  }

  package func checkUpload(by caller: Caller, isListing: Bool = false) throws(Refusal) {
    if !options.guestUploads { try caller.require(.dj, to: "upload in this room") }
    // A muted DJ still queues what has been uploaded.
    if !isListing || caller.role == .listener { try caller.requireUnmuted() }
  }

  /// Checks, before an upload is sent, that `placeUpload` could make a request of it.
  package func checkPlacingUpload(by caller: Caller) throws(Refusal) {
    guard caller.guest != nil, options.guestUploadsNeedApproval else { return }
    try queueScheduler.board.checkSpace(for: caller.sender, needsApproval: true, limits: limits)
  }

  /// Queues an upload that has arrived, or makes a request of it. `starts` is as for `enqueue`.
  package mutating func placeUpload(
    _ track: TrackID, from caller: Caller, starts: Bool = false, now: ServerInstant
  ) throws(Refusal) -> UploadPlacement {
    if caller.guest != nil, options.guestUploadsNeedApproval {
      try queueScheduler.board.add(track, by: caller.sender, needsApproval: true, limits: limits)
      return .requested
    }
    // A listener or a key cannot join the line, and its track then waits behind the line's.
    _ = try? handleParty(.standInLine(true, nil), from: caller, now: now, pick: { nil })
    do {
      try queueScheduler.claimShare(of: 1, for: caller, now: now)
      try enqueue(track, starts: starts, for: caller, now: now)
      return .queued
    } catch {
      return .unplaced
    }
  }

  /// How an intent with this ticket ended, if there has been one.
  package func outcome(of ticket: Ticket) -> Outcome? { recentIntents.outcome(of: ticket) }

  /// Applies an intent. If the outcome is `accepted` and the intent has an id, an `answer` effect
  /// follows. Device settings, memberships and groups reach beyond the room, so for those the room
  /// does only its own part.
  package mutating func submit(
    _ intent: RoomIntent, id: IntentID?, from caller: Caller, now: ServerInstant,
    pick: QueueScheduler.Picker = { nil }
  ) -> Outcome {
    let ticket = id.map { Ticket(sender: caller.sender, id: $0) }
    if let earlier = ticket.flatMap(recentIntents.outcome(of:)) { return earlier }
    var outcome = Outcome.applied
    do throws(Refusal) {
      if intent.isBlockedByQuiz { try quiz.checkIdle() }
      if intent.isBlockedByLive { try live.checkIdle() }
      if intent.isBlockedByGroup { try checkNotFollowing() }
      switch intent {
      case .group: break
      case .sleep(let request): try setSleep(request, for: caller, now: now)
      case .live(let intent): try handleLive(intent, from: caller, now: now)
      case .playback(let intent) where live.isOn && intent.isTransport:
        outcome = try handleLivePlayback(intent, ticket: ticket, from: caller, now: now)
      case .playback(.play) where quiz.isOn, .playback(.pause) where quiz.isOn:
        try quiz.setPaused(intent == .playback(.pause), by: caller, now: now)
      case .quiz(let intent):
        outcome = try quiz.submit(
          intent, from: caller, roster: roster, in: &queueScheduler, now: now)
      case .playback(let intent):
        outcome = try handlePlayback(intent, ticket: ticket, from: caller, now: now, pick: pick)
      case .undo: outcome = try undo(for: caller, now: now)
      case .party(let intent): outcome = try handleParty(intent, from: caller, now: now, pick: pick)
      case .podcast(let intent): try handlePodcast(intent, from: caller, now: now)
      case .options(let change): try apply(change, from: caller, now: now)
      case .device(let intent): try handleDevice(intent, from: caller, now: now)
      case .moderation(let moderation): handleModeration(moderation, now: now)
      }
    } catch {
      outcome = .refused(error)
    }
    if let ticket { recentIntents.record(outcome, for: ticket) }
    return outcome
  }

  /// Applies one of the server's own intents, with no check of rights. Returns false if it was
  /// refused.
  package mutating func submitAsServer(
    _ intent: Intent, by author: Author?, now: ServerInstant, pick: QueueScheduler.Picker = { nil }
  ) -> Bool {
    if case .removeTracks(let tracks) = intent {
      undoHistory.forgetRemoved { tracks.contains($0.track) }
    }
    if case .removeTracks(let tracks) = intent, let entry = queueScheduler.current(now: now),
      tracks.contains(entry.track)
    {
      queueScheduler.board.removeAll { tracks.contains($0.track) }
      queueScheduler.removeUpcoming(now: now) { tracks.contains($0.track) }
      topUp(after: entry, now: now, pick: pick)
    }
    return (try? queueScheduler.submit(intent, by: author, ticket: nil, now: now)) != nil
  }

  /// Checks that the caller may choose what plays now.
  package func checkCanChooseTrack(by caller: Caller, now: ServerInstant) throws(Refusal) {
    try quiz.checkIdle()
    try playbackRights(now: now).check(.jump(to: EntryID(0)), from: caller)
  }

  /// Checks that the caller may delete an upload, which also removes its queue entries.
  package func checkDeletion(of track: TrackID, by caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try caller.require(.dj, to: "remove uploads")
    let playbackRights = playbackRights(now: now)
    for entry in queuePlayback.queue.entries
    where entry.track == track && entry.addedBy?.sender != caller.sender {
      return try playbackRights.check(.remove([entry.id]), from: caller)
    }
  }

  package mutating func handle(
    _ event: PlaybackEvent, now: ServerInstant, pick: QueueScheduler.Picker = { nil }
  ) {
    guard !quiz.isOn else { return quiz.handle(event, roster: roster, now: now) }
    guard !live.isOn else { return live.handle(event, now: now) }
    if following != nil {
      let effects = following?.takeover.playback.handle(event, now: now) ?? []
      following?.effects += effects
      return
    }
    let epoch = queuePlayback.timeline.splice.epoch
    switch event {
    case .trackEnded(epoch, _, let failure, _):
      if failure == nil { queueScheduler.noteEnd(now: now) }
      topUpAfterLastRendered(now: now, pick: pick)
    case .reachedCheckpoint(let checkpoint) where checkpoint.epoch == epoch:
      topUpAfterLastRendered(now: now, pick: pick)
    default:
      break
    }
    queueScheduler.handle(event, now: now)
  }

  /// Does the room's periodic work. Call this once a second.
  package mutating func tick(
    now: ServerInstant, isHeardElsewhere: Bool = false,
    duration: (TrackID) -> MediaTime = { _ in .indefinite }, pick: QueueScheduler.Picker
  ) {
    expireFade(now: now)
    queueScheduler.feedback.expireScrubs(now: now)
    quiz.tick(roster: roster, now: now)
    guard takeover == nil else { return }
    queueScheduler.notePosition(now: now)
    if roster.count > 0 || isHeardElsewhere {
      queueScheduler.countPlay(now: now, duration: duration)
    }
    let line = queueScheduler.line.order
    queueScheduler.line.dropAbsent(from: roster, now: now)
    if queueScheduler.line.order != line { queueScheduler.effects.append(.broadcastState) }
    // People leaving can give those who voted a majority.
    if let voter = queueScheduler.feedback.skipVoters.first {
      skipIfVoted(by: .member(voter), now: now, pick: pick)
    }
    guard options.autoplay, queuePlayback.timeline.last.isQueueEnd else { return }
    let here = queuePlayback.destination(now: now)
    guard here.isQueueEnd, let entry = here.entry else { return }
    topUp(after: entry, now: now, pick: pick)
    guard let next = queuePlayback.neighbour(after: entry, now: now) else { return }
    for intent in [Intent.jump(to: next.id), .play] {
      _ = submitAsServer(intent, by: nil, now: now)
    }
  }

  package var hasEffects: Bool {
    !queueScheduler.effects.isEmpty || quiz.hasEffects || live.hasEffects
  }

  /// Returns and clears the effects that have built up since the last call, in order.
  package mutating func takeEffects(now: ServerInstant) -> [RoomEffect] {
    reconcileSleep(now: now)
    quiz.reconcile(&queueScheduler, now: now)
    live.reconcile(&queueScheduler, now: now)
    reconcileFollowing()
    if takeover == nil { queueScheduler.reconcile(now: now) }
    for case .answer(let ticket, let outcome) in queueScheduler.effects {
      recentIntents.record(outcome, for: ticket)
    }
    return exchange(&queueScheduler.effects, with: [])
  }

  private mutating func handleParty(
    _ intent: PartyIntent, from caller: Caller, now: ServerInstant, pick: QueueScheduler.Picker
  ) throws(Refusal) -> Outcome {
    try intent.check(from: caller, options: options, board: queueScheduler.board)
    let sender = caller.sender
    switch intent {
    case .chat(let text): chat.add(text, from: sender, now: now)
    case .react(let reaction): queueScheduler.feedback.reactions[reaction, default: 0] += 1
    case .request(let track, let isGuestUpload):
      let here = queuePlayback.destination(now: now)
      guard takeover != nil || !here.isPlaying || here.entry?.track != track else {
        throw Refusal(.alreadyPlaying, "That track is playing now.")
      }
      let needsApproval = isGuestUpload && options.guestUploadsNeedApproval
      try queueScheduler.board.add(track, by: sender, needsApproval: needsApproval, limits: limits)
      // Near a track's end, filler has been chosen to follow it. The request still comes first.
      if takeover == nil, queuePlayback.timeline.last.entry != here.entry {
        topUp(after: here.entry, now: now, pick: { nil })
      }
    case .vote(let id, _) where queueScheduler.board[id] == nil,
      .accept(let id, _, _) where queueScheduler.board[id] == nil,
      .decline(let id) where queueScheduler.board[id] == nil:
      return .superseded
    case .vote(let id, let isFor): queueScheduler.board.vote(isFor, on: id, by: sender)
    case .accept(let id, let isNext, let starts):
      guard let request = queueScheduler.board[id] else { break }
      try enqueue(
        request.track, accepting: request, next: isNext, starts: starts, for: caller, now: now)
    case .decline(let id):
      guard let request = queueScheduler.board[id] else { break }
      queueScheduler.board.removeAll { $0.id == id }
      queueScheduler.effects.append(.announceRequest(request, .declined))
    case .voteSkip(let isFor, let entry):
      let voter = try caller.device(to: "vote to skip")
      guard let current = queueScheduler.feedback.entry, entry ?? current == current else {
        return .superseded
      }
      queueScheduler.feedback.skipVoters.remove(voter)
      guard isFor else { break }
      queueScheduler.feedback.skipVoters.insert(voter)
      skipIfVoted(by: sender, now: now, pick: pick)
    case .scrub(let position):
      if let position { try playbackRights(now: now).check(.seek(to: position), from: caller) }
      queueScheduler.feedback.scrub(to: position, by: try caller.device(to: "scrub"), now: now)
    case .standInLine(let stands, let named):
      let member = if let named { named } else { try caller.device(to: "stand in line") }
      if stands {
        try queueScheduler.line.add(member, playing: turn(now: now))
      } else {
        queueScheduler.line.remove(member)
      }
      queueScheduler.effects.append(.broadcastState)
    }
    return .applied
  }

  private mutating func handlePodcast(
    _ intent: PodcastIntent, from caller: Caller, now: ServerInstant
  )
    throws(Refusal)
  {
    try checkCanChooseTrack(by: caller, now: now)
    switch intent {
    case .play(let episode, let position):
      if queueScheduler.current(now: now)?.track != episode {
        try queueScheduler.claimShare(of: 1, for: caller, now: now)
      }
      let before = queuePlayback
      try queueScheduler.play(episode, from: position, by: .sender(caller.sender), now: now)
      recordEdit(.playNow(.tracks([episode])), since: before, by: caller.sender, now: now)
      recordAction(.jump, by: caller.sender)
    case .mark(let episode, let isPlayed): queueScheduler.episodes.set(episode, isPlayed: isPlayed)
    case .step: break
    }
  }

  /// Sets the volume with no check of rights.
  package mutating func setVolume(_ volume: Double) {
    options.volume = min(volume, options.maxVolume)
    queueScheduler.effects.append(.broadcastState)
  }

  private mutating func apply(_ change: OptionsChange, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    let old = options
    try change.apply(to: &options, for: caller)
    name = change.name ?? name
    if options.mode != .line { queueScheduler.line = DJLine() }
    if !options.skipVotes { queueScheduler.feedback.skipVoters = [] }
    if old.autoplay, !options.autoplay {
      queueScheduler.removeUpcoming(now: now, where: \.isFiller)
    }
    queueScheduler.playback.speed = options.speed
    let hasMixChanged =
      old.levelling != options.levelling || old.crossfade != options.crossfade
      || old.speed != options.speed
    if hasMixChanged, takeover == nil { handle(.mixChanged, now: now) }
    if old.liveDelay != options.liveDelay { applyLiveDelay(after: old.liveDelay, now: now) }
    queueScheduler.effects.append(.broadcastState)
  }

  private mutating func handleDevice(
    _ intent: DeviceIntent, from caller: Caller, now: ServerInstant
  )
    throws(Refusal)
  {
    try intent.check(from: caller, roster: roster)
    guard case .signal(let request) = intent else { return }
    signal = request.map { Signal($0, start: StreamGrid.boundary(atOrAfter: now + spliceLead)) }
    queueScheduler.effects.append(.broadcastState)
  }

  /// Applies a moderation to the room's own state. A ban also removes the member's chat, votes,
  /// upcoming tracks and quiz score.
  private mutating func handleModeration(_ moderation: Moderation, now: ServerInstant) {
    let member = moderation.member
    let sender = Sender.member(moderation.member)
    if [.remove, .ban, .setRole(.listener)].contains(moderation.action) {
      queueScheduler.line.remove(member)
      queueScheduler.effects.append(.broadcastState)
    }
    guard moderation.action == .ban else { return }
    chat.erase(from: sender)
    quiz.removePlayer(member)
    queueScheduler.board.withdrawVotes(of: sender)
    queueScheduler.removeUpcoming(now: now) { $0.addedBy == .sender(sender) }
    undoHistory.forgetRemoved { $0.addedBy == .sender(sender) }
  }

  /// Skips if a majority has voted to. With nothing to skip to, the votes stand until there is.
  private mutating func skipIfVoted(
    by voter: Sender, now: ServerInstant, pick: QueueScheduler.Picker
  ) {
    let votes = queueScheduler.feedback.skipVotes(among: roster)
    let entry = queueScheduler.feedback.entry
    guard votes.cast >= votes.needed else { return }
    topUp(after: queueScheduler.current(now: now), now: now, pick: pick)
    let skip = Intent.skip(.forward, from: entry)
    let outcome = try? queueScheduler.submit(skip, by: nil, ticket: nil, now: now)
    guard outcome == .accepted else { return }
    queueScheduler.feedback.skipVoters = []
    recordAction(.voteSkip, by: voter)
  }

  private mutating func topUpAfterLastRendered(now: ServerInstant, pick: QueueScheduler.Picker) {
    let last = queuePlayback.timeline.last
    guard last.isPlaying, let entry = last.entry, queuePlayback.queue.repeatMode != .one else {
      return
    }
    topUp(after: entry, now: now, pick: pick)
  }

  mutating func topUp(
    after entry: QueueEntry?, now: ServerInstant, pick: QueueScheduler.Picker
  ) {
    if options.autoplay { queueScheduler.topUp(after: entry, now: now, pick: pick) }
  }

  /// Records the last action. Members learn of it from the state broadcast that the action causes.
  mutating func recordAction(_ kind: LastAction.Kind, by sender: Sender) {
    lastAction = LastAction(serial: (lastAction?.serial ?? 0) + 1, kind: kind, by: sender)
    undoHistory.notePlaybackMoved(by: sender)
    // Whoever stops an alarm, or chooses other music, is not cut off when its time is up.
    if sleep?.endsAlarm == true, kind == .pause || kind == .jump { sleep = nil }
  }
}
