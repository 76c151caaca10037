/// Everything a room decides, composed of its parts. It says who may ask what of them. After each
/// call, carry out `takeEffects`.
package struct Room: Sendable {
  package private(set) var name: String
  package private(set) var options: RoomOptions
  package private(set) var programming: Programming
  package private(set) var chat = ChatLog()
  package var quiz: QuizShow
  package var roster: Roster
  package var lead = CommitLead() {
    didSet {
      programming.playback.lead = lead.span
      quiz.setLead(lead.span)
    }
  }
  /// The latest test sound, which may be over.
  package private(set) var signal: Signal?
  package private(set) var lastDeed: Deed?
  private var ledger = IntentLedger()
  private let limits: Limits

  /// Paused. Send `play` if the bookmark was playing.
  package init(_ memory: RoomMemory, limits: Limits, seed: UInt64 = 0) {
    (name, options, self.limits) = (memory.name, memory.options, limits)
    programming = Programming(memory, seed: seed)
    quiz = QuizShow(limits: limits, seed: seed)
    roster = Roster(limit: limits.listenersPerRoom)
  }

  /// What people may know of it. In a quiz that is only when there is sound.
  package var playback: Playback { quiz.stage?.disguise ?? programming.playback }
  /// What is really heard, for the audio path alone.
  package var sound: Playback { quiz.stage?.playback ?? programming.playback }

  /// Send `deadlinePassed` then.
  package var deadline: ServerInstant? {
    [sound.deadline, sound.nextTrackChange, quiz.game?.deadline].compactMap(\.self).min()
  }

  /// A quiz is no part of it, so a restart brings back the room as it was before one.
  package func memory(now: ServerInstant) -> RoomMemory {
    var memory = RoomMemory(name: name, bookmark: programming.playback.bookmark(now: now))
    if quiz.isOn, quiz.owesPlay { memory.bookmark.isPlaying = true }
    (memory.options, memory.board) = (options, programming.board)
    (memory.line, memory.history, memory.episodes) = (
      programming.line, programming.history, programming.episodes
    )
    return memory
  }

  /// The DJ whose track is playing, if they are in the line and in the room.
  package func turn(now: ServerInstant) -> MemberID? {
    guard !programming.line.order.isEmpty,
      let member = programming.current(now: now)?.addedBy?.sender?.member
    else { return nil }
    return programming.line.order.contains(member) && roster[member] != nil ? member : nil
  }

  package func showsLibrary(to caller: Caller) -> Bool { caller.role >= .dj || options.requests }

  package func letsSteer(_ caller: Caller) -> Bool {
    caller.role >= .dj || (options.mode == .everyone && !caller.isMuted)
  }

  /// A quiz's player could otherwise try each choice by ear.
  package func checkPreview(by caller: Caller) throws(Refusal) {
    let mayPlay = caller.sender.member.map { roster[$0] != nil || quiz.game?.scoreboard[$0] != nil }
    if mayPlay ?? true { try quiz.checkIdle() }
  }

  package func checkUpload(by caller: Caller, isListing: Bool = false) throws(Refusal) {
    if !options.guestUploads { try caller.require(.dj, to: "upload in this room") }
    // A muted DJ still queues what has been uploaded.
    if !isListing || caller.role == .listener { try caller.requireVoice() }
  }

  /// How an intent with this ticket ended, if there has been one.
  package func outcome(of ticket: Ticket) -> Outcome? { ledger.outcome(of: ticket) }

  /// An outcome of `accepted` is followed by an `answer` effect, if the intent has an id. For what
  /// reaches beyond this room, a device's settings or a member's standing, it does only its own part.
  package mutating func submit(
    _ intent: RoomIntent, id: IntentID?, from caller: Caller, now: ServerInstant,
    pick: Programming.Picker = { nil }
  ) -> Outcome {
    let ticket = id.map { Ticket(sender: caller.sender, id: $0) }
    if let earlier = ticket.flatMap(ledger.outcome(of:)) { return earlier }
    var outcome = Outcome.applied
    do throws(Refusal) {
      if intent.steers { try quiz.checkIdle() }
      switch intent {
      case .playback(.play) where quiz.isOn, .playback(.pause) where quiz.isOn:
        try quiz.setPaused(intent == .playback(.pause), by: caller, now: now)
      case .quiz(let intent):
        outcome = try quiz.submit(intent, from: caller, in: &programming, now: now)
      case .playback(let intent):
        outcome = try steer(intent, ticket: ticket, from: caller, now: now, pick: pick)
      case .party(let intent): outcome = try partake(intent, from: caller, now: now, pick: pick)
      case .podcast(let intent): try listen(intent, from: caller, now: now)
      case .options(let change): try apply(change, from: caller, now: now)
      case .device(let intent): try admit(intent, from: caller, now: now)
      case .moderation(let moderation): follow(moderation, now: now)
      }
    } catch {
      outcome = .refused(error)
    }
    if let ticket { ledger.record(outcome, for: ticket) }
    return outcome
  }

  /// On the server's own account, so with no check of rights.
  package mutating func arrange(
    _ intent: Intent, by author: Author?, now: ServerInstant, pick: Programming.Picker = { nil }
  ) -> Bool {
    if case .removeTracks(let tracks) = intent, let entry = programming.current(now: now),
      tracks.contains(entry.track)
    {
      programming.board.removeAll { tracks.contains($0.track) }
      topUp(after: entry, now: now, pick: pick)
    }
    return (try? programming.submit(intent, by: author, ticket: nil, now: now)) != nil
  }

  /// Whether the caller may choose what plays now.
  package func checkChoice(by caller: Caller, now: ServerInstant) throws(Refusal) {
    try quiz.checkIdle()
    try control(now: now).check(.jump(to: EntryID(0)), from: caller)
  }

  /// Deleting a file removes its entries.
  package func checkDeletion(of track: TrackID, by caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try caller.require(.dj, to: "remove uploads")
    let control = control(now: now)
    for entry in programming.playback.queue.entries
    where entry.track == track && entry.addedBy?.sender != caller.sender {
      return try control.check(.remove(entry.id), from: caller)
    }
  }

  package mutating func handle(
    _ event: PlaybackEvent, now: ServerInstant, pick: Programming.Picker = { nil }
  ) {
    guard !quiz.isOn else { return quiz.handle(event, roster: roster, now: now) }
    if case .trackEnded(playback.timeline.splice.epoch, _, let failure, _) = event {
      if failure == nil { programming.noteEnd(now: now) }
      _ = nextToRender(now: now, pick: pick)
    }
    programming.effects += programming.playback.handle(event, now: now)
  }

  /// Decides what follows the last track that has been rendered.
  package mutating func nextToRender(now: ServerInstant, pick: Programming.Picker) -> QueueEntry? {
    guard playback.timeline.last.isPlaying, let entry = playback.timeline.last.entry else {
      return nil
    }
    if playback.queue.repeatMode != .one { topUp(after: entry, now: now, pick: pick) }
    return playback.successor(of: entry, now: now)
  }

  /// Call it once a second.
  package mutating func tick(now: ServerInstant, pick: Programming.Picker) {
    programming.applause.expireScrubs(now: now)
    quiz.tick(roster: roster, now: now)
    guard !quiz.isOn else { return }
    programming.notePosition(now: now)
    let line = programming.line.order
    programming.line.dropAbsent(from: roster, now: now)
    if programming.line.order != line { programming.effects.append(.broadcastState) }
    // People leaving can give those who voted a majority.
    if let voter = programming.applause.skipVoters.first {
      skipIfVoted(by: .member(voter), now: now, pick: pick)
    }
    guard options.autoplay, playback.timeline.last.isQueueEnd,
      case let here = playback.destination(now: now),
      here.isQueueEnd, let entry = here.entry
    else { return }
    topUp(after: entry, now: now, pick: pick)
    guard let next = playback.neighbour(after: entry, now: now) else { return }
    for intent in [Intent.jump(to: next.id), .play] { _ = arrange(intent, by: nil, now: now) }
  }

  package var hasEffects: Bool { !programming.effects.isEmpty || quiz.hasNews }

  /// Follow with `quiz.takeErrands`.
  package mutating func takeEffects(now: ServerInstant) -> [PlaybackEffect] {
    quiz.settle(&programming, now: now)
    if !quiz.isOn { programming.settle(now: now) }
    for case .answer(let ticket, let outcome) in programming.effects {
      ledger.record(outcome, for: ticket)
    }
    return exchange(&programming.effects, with: [])
  }

  private func control(now: ServerInstant) -> Control {
    Control(
      mode: options.mode, turn: turn(now: now), queue: programming.playback.queue,
      current: programming.current(now: now)?.id)
  }

  private mutating func steer(
    _ intent: Intent, ticket: Ticket?, from caller: Caller, now: ServerInstant,
    pick: Programming.Picker
  ) throws(Refusal) -> Outcome {
    try control(now: now).check(intent, from: caller)
    let here = playback.destination(now: now)
    var lineIfRefused: DJLine? = programming.line
    defer { if let lineIfRefused { programming.line = lineIfRefused } }
    switch intent {
    case .skip(.forward, let from) where from == nil || from == here.entry?.id:
      topUp(after: here.entry, now: now, pick: pick)
    case .remove(let id) where id == here.entry?.id:
      topUp(after: here.entry, now: now, pick: pick)
    case .play where here.isQueueEnd || here.entry == nil:
      topUp(after: here.entry, now: now, pick: pick)
    case .enqueue where options.mode == .line:
      if let member = caller.sender.member {
        try programming.line.add(member, playing: turn(now: now))
      }
    default: break
    }
    let outcome = try programming.submit(
      intent, by: .sender(caller.sender), ticket: ticket, now: now)
    lineIfRefused = nil
    let changesNothing = outcome == .superseded || intent == (here.isPlaying ? .play : .pause)
    if let kind = Deed.Kind(intent, current: here.entry?.id), !changesNothing {
      note(kind, by: caller.sender)
    }
    return outcome
  }

  private mutating func partake(
    _ intent: PartyIntent, from caller: Caller, now: ServerInstant, pick: Programming.Picker
  ) throws(Refusal) -> Outcome {
    try intent.check(from: caller, options: options, board: programming.board)
    let sender = caller.sender
    switch intent {
    case .chat(let text): chat.add(text, from: sender, now: now)
    case .react(let reaction): programming.applause.reactions[reaction, default: 0] += 1
    case .request(let track): try programming.board.add(track, by: sender, limits: limits)
    case .vote(let id, _) where programming.board[id] == nil,
      .accept(let id, _) where programming.board[id] == nil,
      .decline(let id) where programming.board[id] == nil:
      return .superseded
    case .vote(let id, let isFor): programming.board.vote(isFor, on: id, by: sender)
    case .accept(let id, let isNext):
      if let request = programming.board[id] {
        try programming.accept(request, isNext: isNext, now: now)
      }
    case .decline(let id): programming.board.removeAll { $0.id == id }
    case .voteSkip(let isFor, let entry):
      let voter = try caller.device(to: "vote to skip")
      guard let current = programming.applause.entry, entry ?? current == current else {
        return .superseded
      }
      programming.applause.skipVoters.remove(voter)
      guard isFor else { break }
      programming.applause.skipVoters.insert(voter)
      skipIfVoted(by: sender, now: now, pick: pick)
    case .scrub(let position):
      if let position { try control(now: now).check(.seek(to: position), from: caller) }
      programming.applause.scrub(to: position, by: try caller.device(to: "scrub"), now: now)
    case .standInLine(let stands, let named):
      let member = if let named { named } else { try caller.device(to: "stand in line") }
      if stands {
        try programming.line.add(member, playing: turn(now: now))
      } else {
        programming.line.remove(member)
      }
      programming.effects.append(.broadcastState)
    }
    return .applied
  }

  private mutating func listen(_ intent: PodcastIntent, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try checkChoice(by: caller, now: now)
    switch intent {
    case .play(let episode, let position):
      try programming.play(episode, from: position, by: .sender(caller.sender), now: now)
      note(.jump, by: caller.sender)
    case .mark(let episode, let isPlayed): programming.episodes.set(episode, isPlayed: isPlayed)
    case .step: break
    }
  }

  private mutating func apply(_ change: OptionsChange, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    let old = options
    try change.apply(to: &options, for: caller)
    name = change.name ?? name
    if options.mode != .line { programming.line = DJLine() }
    if !options.skipVotes { programming.applause.skipVoters = [] }
    if old.autoplay, !options.autoplay { programming.removeUpcoming(by: .library, now: now) }
    programming.playback.speed = options.speed
    if !quiz.isOn,
      (old.levelling, old.crossfade, old.speed) != (
        options.levelling, options.crossfade, options.speed
      )
    {
      handle(.mixChanged, now: now)
    }
    programming.effects.append(.broadcastState)
  }

  private mutating func admit(_ intent: DeviceIntent, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try intent.check(from: caller, roster: roster)
    guard case .signal(let request) = intent else { return }
    signal = request.map { Signal($0, start: StreamGrid.boundary(atOrAfter: now + lead.span)) }
    programming.effects.append(.broadcastState)
  }

  /// A ban also takes back what the member has put into the room.
  private mutating func follow(_ moderation: Moderation, now: ServerInstant) {
    let (member, sender) = (moderation.member, Sender.member(moderation.member))
    if [.remove, .ban, .setRole(.listener)].contains(moderation.measure) {
      programming.line.remove(member)
      programming.effects.append(.broadcastState)
    }
    guard moderation.measure == .ban else { return }
    chat.erase(from: sender)
    quiz.expel(member)
    programming.board.withdrawVotes(of: sender)
    programming.removeUpcoming(by: .sender(sender), now: now)
  }

  /// With nothing to skip to, the votes stand until there is.
  private mutating func skipIfVoted(by voter: Sender, now: ServerInstant, pick: Programming.Picker)
  {
    let (votes, entry) = (programming.applause.skipVotes(among: roster), programming.applause.entry)
    guard votes.cast >= votes.needed else { return }
    topUp(after: programming.current(now: now), now: now, pick: pick)
    guard
      (try? programming.submit(.skip(.forward, from: entry), by: nil, ticket: nil, now: now))
        == .accepted
    else { return }
    programming.applause.skipVoters = []
    note(.voteSkip, by: voter)
  }

  private mutating func topUp(
    after entry: QueueEntry?, now: ServerInstant, pick: Programming.Picker
  ) {
    if options.autoplay { programming.topUp(after: entry, now: now, pick: pick) }
  }

  /// It goes out with the state that the move causes.
  private mutating func note(_ kind: Deed.Kind, by sender: Sender) {
    lastDeed = Deed(serial: (lastDeed?.serial ?? 0) + 1, kind: kind, by: sender)
  }
}
