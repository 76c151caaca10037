/// Where a room is and where it is going: the timeline, and the chase that changes it. The playhead
/// knows nothing of the queue.
struct Playhead: Sendable {
  /// How far ahead a seamless splice is placed, when there is time. This is long enough for slow
  /// links, and a listener who joins meanwhile waits no longer.
  static let seamlessLead = TimeSpan.milliseconds(500)

  private(set) var timeline = Timeline()
  var chase = Chase()
  /// How long listeners need to act on a splice.
  var lead = SpliceLead.minSpan
  /// The speed of items that can change speed. It applies from the next splice on.
  var speed = Rate.normal
  var effects: [RoomEffect] = []

  private var targetIsPlaying = false
  private var moveTicket: Ticket?
  private var playTicket: Ticket?
  /// When to retry a seamless splice that was postponed by a crossfade.
  private var postponedSplice: ServerInstant?

  init(timeline: Timeline = Timeline()) {
    self.timeline = timeline
  }

  init(restingAt place: Segment) {
    timeline.append(place)
  }

  /// The target that someone asked for, as opposed to that of a seamless splice.
  var pending: Cue? { chase.target.flatMap { $0.anchor == nil ? $0 : nil } }

  var deadline: ServerInstant? { [chase.deadline, postponedSplice].compactMap(\.self).min() }

  /// The entries that the timeline or the chase refers to.
  var entries: Set<QueueEntry> {
    Set((timeline.segments.map(\.entry) + [chase.target?.entry]).compactMap(\.self))
  }

  /// The playback position as it will be once every pending intent has taken effect.
  func destination(now: ServerInstant) -> Segment {
    let instant = max(now, timeline.settlesAt)
    if let pending {
      return Segment(
        entry: pending.entry, position: pending.position, start: instant,
        rate: targetIsPlaying ? rate(of: pending.entry) : .paused)
    }
    let segment = timeline.segment(at: instant)
    return Segment(
      entry: segment.entry, position: segment.position(at: instant), start: instant,
      rate: segment.rate, isQueueEnd: segment.isQueueEnd)
  }

  /// The earliest instant from which audio can still be changed for everyone.
  func spliceInstant(now: ServerInstant) -> ServerInstant {
    max(StreamGrid.boundary(atOrAfter: now + lead), timeline.settlesAt)
  }

  mutating func move(
    to entry: QueueEntry, _ position: MediaTime, now: ServerInstant, for ticket: Ticket?
  ) {
    answer(moveTicket.take(), .superseded)
    moveTicket = ticket
    redirect(to: entry, position, now: now)
  }

  /// Changes the target but keeps the tickets, so the sender of a pending intent is still answered.
  mutating func redirect(
    to entry: QueueEntry, _ position: MediaTime, as purpose: Cue.Purpose = .seek, now: ServerInstant
  ) {
    let here = destination(now: now)
    targetIsPlaying = here.isPlaying
    var cue = Cue(entry: entry, position: position)
    if entry.track.kind == .live { cue.purpose = entry == here.entry ? purpose : .enter }
    chase.aim(at: cue, now: now)
  }

  mutating func play(
    _ entry: QueueEntry, _ position: MediaTime, now: ServerInstant, for ticket: Ticket?
  ) {
    redirect(to: entry, position, as: .resume, now: now)
    targetIsPlaying = true
    playTicket = ticket
  }

  mutating func pause(now: ServerInstant) {
    answer(playTicket.take(), .superseded)
    targetIsPlaying = false
    if pending == nil { chase.abandon() }
    silence(now: now)
    effects.append(.broadcastState)
  }

  /// Abandons the chase and pauses in `entry`.
  mutating func park(
    at entry: QueueEntry?, _ position: MediaTime = .zero, isQueueEnd: Bool = false,
    now: ServerInstant, answering outcome: Outcome
  ) {
    chase.abandon()
    answerTickets(outcome)
    rest(at: entry, position, from: spliceInstant(now: now), isQueueEnd: isQueueEnd)
  }

  mutating func startOver(from bookmark: Bookmark, now: ServerInstant) {
    timeline = timeline.redacted
    postponedSplice = nil
    let place = bookmark.place(from: spliceInstant(now: now))
    park(at: place.entry, place.position, now: now, answering: .superseded)
    timeline.append(place)
  }

  /// Abandons the chase, as `track` cannot be played, and carries on from where the room was.
  mutating func giveUp(on track: TrackID, now: ServerInstant, because refusal: Refusal) {
    let wasInterrupted = chase.hasGoneQuiet && targetIsPlaying && !timeline.last.isQueueEnd
    chase.abandon()
    answerTickets(.refused(refusal))
    effects.append(.broadcastState)
    if wasInterrupted, let entry = timeline.last.entry, entry.track != track {
      play(entry, timeline.last.position, now: now, for: nil)
    }
  }

  /// Starts a seamless splice before `join`, so that the audio from there on is rendered again.
  mutating func renderAgain(before join: ServerInstant, now: ServerInstant) {
    let latest = min(join - TimeSpan(nanoseconds: 1), now + Self.seamlessLead)
    var anchor = max(StreamGrid.boundary(atOrBefore: latest), spliceInstant(now: now))
    // An epoch starts with one track, so it cannot copy the middle of a crossfade.
    let fading = timeline.segment(at: anchor)
    let fadeEnd = fading.start + fading.overlap
    if anchor < fadeEnd {
      guard fadeEnd <= now + Self.seamlessLead else {
        postponedSplice = fadeEnd - Self.seamlessLead
        return
      }
      anchor = StreamGrid.boundary(atOrAfter: fadeEnd)
    }
    let segment = timeline.segment(at: anchor)
    guard pending == nil, let entry = segment.entry else { return }
    if let earlier = chase.target?.anchor, earlier <= anchor { return }
    let cue = Cue(entry: entry, position: segment.position(at: anchor), anchor: anchor)
    chase.aim(at: cue, now: now)
  }

  /// Splices a finished seek into the timeline.
  mutating func commit(_ cue: Cue, now: ServerInstant) {
    // A slow seek has missed its anchor. If no track change follows, a later anchor will do.
    if let anchor = cue.anchor, anchor < now, timeline.last.start <= anchor {
      return renderAgain(before: now + Self.seamlessLead, now: now)
    }
    let start = cue.anchor ?? spliceInstant(now: now)
    if cue.anchor == nil { postponedSplice = nil }
    if cue.anchor != nil || targetIsPlaying {
      timeline.splice(
        in: Segment(
          entry: cue.entry, position: cue.position, start: start, rate: rate(of: cue.entry)),
        isSeamless: cue.anchor != nil)
      effects += [.audio(.start(timeline.splice)), .broadcastState]
    } else {
      rest(at: cue.entry, cue.position, from: start)
    }
    if chase.target == nil { answerTickets(.applied) }
  }

  /// Handles a seek that found nothing there yet.
  mutating func stall(now: ServerInstant) {
    let wasForTarget = chase.seekPending()
    guard wasForTarget, let target = chase.target else { return }
    // A seamless splice cannot wait, so the room waits there instead.
    if target.anchor != nil { redirect(to: target.entry, target.position, now: now) }
    if !chase.isWaiting { effects.append(.broadcastState) }
    chase.stall(now: now)
  }

  /// Handles audio that runs out at `end`, before its track does. The room waits there for more.
  mutating func underrun(at end: ServerInstant, now: ServerInstant) {
    let entry = timeline.last.entry
    let position = timeline.last.position(at: end)
    if pending == nil, let entry {
      chase.abandon()
      play(entry, position, now: now, for: nil)
      chase.stall(now: now)
    }
    rest(at: entry, position, from: max(end, spliceInstant(now: now)))
  }

  /// Extends the timeline at a track's end, with `next` or else with a pause. A pause after a track
  /// that `isInterrupted` is not the queue's end, so `play` resumes from that position.
  mutating func join(
    _ next: Cue?, at end: ServerInstant, overlap: TimeSpan, isInterrupted: Bool
  ) {
    let last = timeline.last
    timeline.append(
      Segment(
        entry: next?.entry ?? last.entry, position: next?.position ?? last.position(at: end),
        start: end, rate: next.map { rate(of: $0.entry) } ?? .paused,
        isQueueEnd: next == nil && !isInterrupted,
        overlap: next == nil ? .zero : overlap))
    effects += [.audio(.follow(with: next?.entry)), .broadcastState]
  }

  /// Advances the chase, and returns all the effects that the event caused.
  mutating func finishEvent(now: ServerInstant) -> [RoomEffect] {
    if let due = postponedSplice, due <= now {
      postponedSplice = nil
      if timeline.segment(at: spliceInstant(now: now)).isPlaying {
        renderAgain(before: now, now: now)
      }
    }
    let wasWaiting = chase.isWaiting
    for step in chase.advance(now: now) {
      switch step {
      case .prepare(let track): effects.append(.audio(.prepare(track)))
      case .seek(let cue): effects.append(.audio(.seek(cue.entry, cue.position)))
      case .goQuiet: silence(now: now)
      }
    }
    let hasChangedTrack = timeline.nextJoin.map { $0 <= now } ?? false
    if hasChangedTrack || (chase.isWaiting && !wasWaiting) { effects.append(.broadcastState) }
    timeline.forget(before: now)
    defer { effects = [] }
    return effects
  }

  private func rate(of entry: QueueEntry) -> Rate {
    entry.track.capabilities.changesSpeed ? speed : .normal
  }

  private mutating func silence(now: ServerInstant) {
    let start = spliceInstant(now: now)
    let segment = timeline.segment(at: start)
    if segment.isPlaying { rest(at: segment.entry, segment.position(at: start), from: start) }
  }

  /// Splices in a pause.
  private mutating func rest(
    at entry: QueueEntry?, _ position: MediaTime, from start: ServerInstant,
    isQueueEnd: Bool = false
  ) {
    let pause = Segment(
      entry: entry, position: position, start: start, rate: .paused, isQueueEnd: isQueueEnd)
    timeline.splice(in: pause, isSeamless: false)
    effects += [.audio(.stop(keeping: entry?.track)), .broadcastState]
  }

  private mutating func answerTickets(_ outcome: Outcome) {
    answer(moveTicket.take(), outcome)
    answer(playTicket.take(), outcome)
  }

  private mutating func answer(_ ticket: Ticket?, _ outcome: Outcome) {
    if let ticket { effects.append(.answer(ticket, outcome)) }
  }
}
