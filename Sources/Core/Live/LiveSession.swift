/// What a client asks of a room about live sound.
package enum LiveIntent: Equatable, Sendable {
  /// With nil, the room plays no input any more.
  case playInput(String?)
  /// Hands the room back to its queue.
  case end
}

/// Lets a live source or an input take a room over, and hands the room back when that has played out.
package struct LiveSession: Sendable {
  private(set) var takeover: Takeover?
  /// The input that someone took off the air, which must not take the room straight back.
  package internal(set) var dismissed: TrackID?
  private var effects: [RoomEffect] = []
  private var isEnding = false

  package var isOn: Bool { takeover != nil }
  package var entry: QueueEntry? { takeover?.playback.queue.entries.first }

  var hasEffects: Bool { !effects.isEmpty || isEnding }

  func checkIdle() throws(Refusal) {
    guard isOn else { return }
    throw Refusal(.liveInProgress, "The room is live, so the queue has to wait.")
  }

  /// Replaces any item that is on the air.
  mutating func start(
    _ item: TrackID, by author: Author?, over queueScheduler: inout QueueScheduler,
    now: ServerInstant
  ) {
    if takeover == nil { takeover = Takeover(from: &queueScheduler, now: now) }
    isEnding = false
    let entry = QueueEntry(id: queueScheduler.playback.takeEntryID(), track: item, addedBy: author)
    let bookmark = Bookmark(queue: Queue(limit: 1, entries: [entry]))
    effects += takeover?.playback.change(to: bookmark, now: now) ?? []
    _ = try? submit(.play, ticket: nil, now: now)
  }

  mutating func end() {
    // Only an input has no author.
    if let entry, entry.addedBy == nil { dismissed = entry.track }
    isEnding = isOn
  }

  mutating func submit(_ intent: Intent, ticket: Ticket?, now: ServerInstant) throws(Refusal)
    -> Outcome
  {
    guard let result = takeover?.playback.submit(intent, ticket: ticket, now: now) else {
      return .superseded
    }
    if case .refused(let refusal) = result.outcome { throw refusal }
    effects += result.effects
    return result.outcome
  }

  mutating func handle(_ event: PlaybackEvent, now: ServerInstant) {
    effects += takeover?.playback.handle(event, now: now) ?? []
  }

  mutating func changePlayback(_ change: (inout Playback) -> Void) {
    guard var changed = takeover.take() else { return }
    change(&changed.playback)
    takeover = changed
  }

  /// Passes the effects on to the room, and ends a takeover that is over. It runs after every event.
  mutating func reconcile(_ queueScheduler: inout QueueScheduler, now: ServerInstant) {
    guard let current = takeover else { return }
    current.silence(&queueScheduler)
    queueScheduler.effects += exchange(&effects, with: [])
    guard isEnding || current.playback.destination(now: now).isQueueEnd else { return }
    isEnding = false
    takeover = nil
    current.end(in: &queueScheduler, now: now)
  }
}
