/// A room's handling of the intents that move playback or edit the queue, and of their undoing.
extension Room {
  /// Whether one of these tracks is queued or requested, or an undo could bring it back.
  package func refers(toAnyOf tracks: Set<TrackID>) -> Bool {
    queuePlayback.queue.entries.contains { tracks.contains($0.track) }
      || queueScheduler.board.requests.contains { tracks.contains($0.track) }
      || undoHistory.hasRemoved { tracks.contains($0.track) }
  }

  /// Checks the caller's right to an intent, ahead of other intents that prepare for it.
  package func check(_ intent: Intent, from caller: Caller, now: ServerInstant) throws(Refusal) {
    try playbackRights(now: now).check(intent, from: caller)
  }

  /// What another protocol's "stop" comes to. An episode and live sound keep their place.
  package func stopIntents(now: ServerInstant) -> [Intent] {
    let isFile = visiblePlayback.destination(now: now).entry?.track.kind == .file
    return isFile ? [.pause, .seek(to: .zero)] : [.pause]
  }

  func playbackRights(now: ServerInstant) -> PlaybackRights {
    PlaybackRights(
      mode: options.mode, turn: turn(now: now), queue: queuePlayback.queue,
      current: queueScheduler.current(now: now)?.id)
  }

  mutating func handlePlayback(
    _ intent: Intent, ticket: Ticket?, from caller: Caller, now: ServerInstant,
    pick: QueueScheduler.Picker
  ) throws(Refusal) -> Outcome {
    try playbackRights(now: now).check(intent, from: caller)
    let here = queuePlayback.destination(now: now)
    var startsRoom = false
    var lineIfRefused: DJLine? = queueScheduler.line
    defer { if let lineIfRefused { queueScheduler.line = lineIfRefused } }
    switch intent {
    case .skip(.forward, let from) where from == nil || from == here.entry?.id:
      topUp(after: here.entry, now: now, pick: pick)
    case .remove(let ids) where ids.contains { $0 == here.entry?.id }:
      // A paused room that is emptied stays empty, so that what is added next plays first.
      guard here.isPlaying || ids.count < queuePlayback.queue.entries.count else { break }
      topUp(after: here.entry, now: now, pick: pick)
    case .play where here.isQueueEnd || here.entry == nil:
      topUp(after: here.entry, now: now, pick: pick)
    case .playNow(.tracks(let tracks)):
      try queueScheduler.claimShare(of: tracks.count, for: caller, now: now)
    case .enqueue(let tracks, _, let starts):
      try queueScheduler.claimShare(of: tracks.count, for: caller, now: now)
      if options.mode == .line, let member = caller.sender.member {
        try queueScheduler.line.add(member, playing: turn(now: now))
      }
      startsRoom = starts && !tracks.isEmpty && hasRunOut(now: now)
    default: break
    }
    let before = queuePlayback
    let outcome = try queueScheduler.submit(
      intent, by: .sender(caller.sender), ticket: ticket, now: now)
    lineIfRefused = nil
    if startsRoom { start(by: caller.sender, now: now) }
    guard outcome != .superseded, intent != (here.isPlaying ? .play : .pause) else {
      return outcome
    }
    // Clearing twice must not hide the first clear from an undo.
    let isEdit = intent.isUndoable && queuePlayback.queue.revision != before.queue.revision
    if isEdit { recordEdit(intent, since: before, by: caller.sender, now: now) }
    if let kind = LastAction.Kind(intent, current: here.entry?.id) {
      recordAction(kind, by: caller.sender)
    }
    return outcome
  }

  /// Adds one track to the queue, as an edit that the caller can undo.
  mutating func enqueue(
    _ track: TrackID, accepting request: Request? = nil, next isNext: Bool = false, starts: Bool,
    for caller: Caller, now: ServerInstant
  ) throws(Refusal) {
    let intent = Intent.enqueue([track], next: isNext)
    let before = queuePlayback
    let startsRoom = starts && hasRunOut(now: now)
    _ = try queueScheduler.submit(
      intent, by: .sender(request?.by ?? caller.sender), ticket: nil, now: now)
    if let request { queueScheduler.grant(request) }
    if startsRoom { start(by: caller.sender, now: now) }
    recordEdit(intent, accepting: request, since: before, by: caller.sender, now: now)
  }

  /// Whether the room is silent because nothing is left to play.
  private func hasRunOut(now: ServerInstant) -> Bool {
    let here = queuePlayback.destination(now: now)
    return takeover == nil && (here.entry == nil || here.isQueueEnd)
  }

  /// Plays what has just been added to a queue that had run out.
  private mutating func start(by sender: Sender, now: ServerInstant) {
    _ = try? queueScheduler.submit(.play, by: .sender(sender), ticket: nil, now: now)
    recordAction(.play, by: sender)
  }

  mutating func recordEdit(
    _ intent: Intent, accepting request: Request? = nil, since before: Playback, by sender: Sender,
    now: ServerInstant
  ) {
    var edit = QueueEdit(intent, from: before, to: queuePlayback, now: now)
    edit.request = request
    undoHistory.record(edit, by: sender, queueLimit: before.queue.limit)
  }

  /// Takes back the caller's latest edit. That needs the rights that the edit itself would need now.
  mutating func undo(for caller: Caller, now: ServerInstant) throws(Refusal) -> Outcome {
    let rights = playbackRights(now: now)
    try rights.check(.enqueue([], next: false), from: caller)
    guard var edit = undoHistory.latest(of: caller.sender) else {
      throw Refusal(.nothingToUndo, "You have no queue edit left to undo.")
    }
    if RoomIntent.playback(edit.intent).isBlockedByQuiz { try quiz.checkIdle() }
    try rights.check(edit.intent, from: caller)
    let maySkip = (try? rights.check(.skip(.forward, from: nil), from: caller)) != nil
    if takeover != nil || !maySkip { edit.keepPlayback() }

    let current = queueScheduler.current(now: now)
    let reversal = try edit.reversal(of: queuePlayback.queue, current: current)
    if let reversal { try queueScheduler.revert(reversal, for: caller, now: now) }
    if reversal != nil, let request = edit.request {
      queueScheduler.board.restore(request)
      queueScheduler.effects.append(.announceRequest(request, .restored))
    }
    undoHistory.removeLatest(of: caller.sender)
    if queueScheduler.current(now: now) != current { recordAction(.jump, by: caller.sender) }
    return reversal == nil ? .superseded : .applied
  }
}
