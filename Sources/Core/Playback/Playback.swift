/// A room's playback state machine: intents and events in, effects out. It turns what people ask of
/// the queue into moves of the playhead.
package struct Playback: Sendable {
  private var order: RunningOrder
  private var playhead = Playhead()
  /// Which way to go on if the target turns out to be unplayable.
  private var skipDirection = Queue.Direction.forward
  private var random = SeededRandom(seed: 0)

  package init(queueLimit: Int) {
    order = RunningOrder(queue: Queue(limit: queueLimit))
  }

  /// Starts paused at the bookmark. Send `play` if the bookmark was playing.
  package init(_ bookmark: Bookmark, seed: UInt64 = 0) {
    random = SeededRandom(seed: seed)
    order = RunningOrder(queue: bookmark.queue)
    playhead = Playhead(restingAt: bookmark.place(from: .origin))
  }

  /// Switches to the bookmark's queue, paused. Epoch numbers continue, and the timeline no longer
  /// names any entry of the old queue.
  mutating func change(to bookmark: Bookmark, now: ServerInstant) -> [RoomEffect] {
    order = RunningOrder(queue: bookmark.queue)
    playhead.startOver(from: bookmark, now: now)
    return finishEvent(now: now)
  }

  /// A copy that is paused at `bookmark` on a new timeline, so it does not affect the stream.
  func detached(at bookmark: Bookmark) -> Playback {
    var copy = self
    copy.playhead = Playhead(restingAt: bookmark.place(from: .origin))
    copy.speed = speed
    return copy
  }

  /// A copy that shows when there is sound, but not what is playing. A quiz shows this to members.
  var redacted: Playback {
    var blank = Playback(queueLimit: 0)
    blank.playhead = Playhead(timeline: timeline.redacted)
    return blank
  }

  package func bookmark(now: ServerInstant) -> Bookmark {
    let here = destination(now: now)
    var bookmark = Bookmark(queue: queue)
    bookmark.entry = here.entry?.id
    bookmark.position = here.position
    bookmark.isPlaying = here.isPlaying
    bookmark.isQueueEnd = here.isQueueEnd
    return bookmark
  }

  package var queue: Queue { order.queue }
  package var timeline: Timeline { playhead.timeline }
  package var isSeeking: Bool { playhead.pending != nil }
  package var isWaiting: Bool { playhead.chase.isWaiting }
  /// Send `deadlinePassed` at this instant and at `nextTrackChange`.
  package var deadline: ServerInstant? { playhead.deadline }
  package var nextTrackChange: ServerInstant? { timeline.nextJoin }

  package var lead: TimeSpan {
    get { playhead.lead }
    set { playhead.lead = newValue }
  }

  /// Of the live items that are running. Set this before each event.
  package var liveWindows: [TrackID: LiveWindow] {
    get { playhead.chase.liveWindows }
    set { playhead.chase.liveWindows = newValue }
  }

  mutating func takeEntryID() -> EntryID { order.queue.takeEntryID() }

  package var speed: Rate {
    get { playhead.speed }
    set { playhead.speed = newValue }
  }

  /// The playback position as it will be once every pending intent has taken effect.
  package func destination(now: ServerInstant) -> Segment {
    let destination = playhead.destination(now: now)
    guard let entry = destination.entry, !queue.contains(entry) else { return destination }
    // The entry was removed too late for a splice to cut it off.
    return Segment(
      entry: order.replacement(of: entry) ?? queue.entries.last, position: .zero,
      start: destination.start, rate: destination.rate)
  }

  /// Nil unless the room has been kept waiting for longer than a track normally takes to open.
  package var awaitedSource: AwaitedSource? {
    let chase = playhead.chase
    return chase.isStalled || chase.hasGoneQuiet ? chase.target?.entry.track.kind.source : nil
  }

  /// The tracks that are being heard, or are about to be.
  package func tracksInUse(now: ServerInstant) -> [TrackID] {
    let here = destination(now: now)
    let segments = [here] + timeline.segments.filter { $0.start > here.start }
    return segments.filter { !$0.isQueueEnd }.compactMap(\.entry?.track)
  }

  /// What plays when `entry` ends by itself.
  package func successor(of entry: QueueEntry, now: ServerInstant) -> QueueEntry? {
    order.successor(of: entry, now: now)
  }

  /// The next entry whose track has not failed recently.
  func neighbour(after entry: QueueEntry, now: ServerInstant) -> QueueEntry? {
    order.neighbour(of: entry, .forward, now: now)
  }

  func hasFailed(_ track: TrackID, now: ServerInstant) -> Bool { order.hasFailed(track, now: now) }

  /// Resumes `entry` at `position`, where the room last left it, instead of at its start.
  mutating func resume(_ entry: QueueEntry, at position: MediaTime, now: ServerInstant)
    -> [RoomEffect]
  {
    playhead.redirect(to: entry, position, now: now)
    return finishEvent(now: now) + [.broadcastState]
  }

  /// Applies a queue edit that the room makes by itself. `change` also gets the entries that are
  /// still heard.
  mutating func edit(now: ServerInstant, _ change: (inout RunningOrder, Set<QueueEntry>) -> Void)
    -> [RoomEffect]
  {
    let revision = queue.revision
    let wasEmpty = queue.entries.isEmpty
    change(&order, playhead.entries)
    guard queue.revision != revision else { return [] }
    followQueueEdit(wasEmpty: wasEmpty, now: now)
    return finishEvent(now: now)
  }

  /// Carries out an undo.
  mutating func revert(_ reversal: QueueEdit.Reversal, now: ServerInstant) -> [RoomEffect] {
    let wasEmpty = queue.entries.isEmpty
    let kept = Set(reversal.entries)
    order.removeAll(stillHeard: playhead.entries) { !kept.contains($0) }
    order.queue.replaceEntries(with: reversal.entries)
    order.queue.shuffledAt = reversal.shuffledAt
    if let place = reversal.place, let entry = place.entry {
      _ = move(to: entry, place.position, now: now, for: nil)
      if place.isPlaying {
        playhead.play(entry, place.position, now: now, for: nil)
      } else {
        playhead.pause(now: now)
      }
    }
    followQueueEdit(wasEmpty: wasEmpty && reversal.place == nil, now: now)
    return finishEvent(now: now)
  }

  package mutating func submit(
    _ intent: Intent, by author: Author? = nil, ticket: Ticket?, now: ServerInstant
  ) -> (outcome: Outcome, effects: [RoomEffect]) {
    do {
      let outcome = try apply(intent, by: author, ticket: ticket, now: now)
      return (outcome, finishEvent(now: now))
    } catch {
      return (.refused(error), [])
    }
  }

  /// `resumePoint` says where a track starts when the one before it ends.
  package mutating func handle(
    _ event: PlaybackEvent, now: ServerInstant, resumePoint: (TrackID) -> MediaTime = { _ in .zero }
  ) -> [RoomEffect] {
    switch event {
    case .trackBecameReady(let track, let duration):
      playhead.chase.trackBecameReady(track, duration: duration)
    case .preparationFailed(let track, let reason):
      playhead.chase.preparationFailed(track)
      skipUnplayable(track, reason: reason, now: now)
    case .seekFinished:
      let cue = playhead.chase.seekFinished(now: now)
      if let cue, queue.contains(cue.entry) { playhead.commit(cue, now: now) }
    case .seekFailed(let reason):
      let track = playhead.chase.seekFailed()
      if let track { skipUnplayable(track, reason: reason, now: now) }
    case .trackEnded(let epoch, let end, let failure, let overlap):
      guard epoch == timeline.splice.epoch, timeline.last.isPlaying, let entry = timeline.last.entry
      else { break }
      if let failure { noteFailure(of: entry.track, reason: failure, now: now) }
      let next = order.successor(of: entry, now: now)
      let cue = next.map {
        Cue(entry: $0, position: liveWindows[$0.track]?.entrance ?? resumePoint($0.track))
      }
      playhead.join(
        cue, at: end, overlap: overlap,
        isInterrupted: failure != nil && entry.track.capabilities.resumes)
    case .reachedCheckpoint(let checkpoint):
      guard checkpoint.epoch == timeline.splice.epoch, timeline.last.isPlaying,
        let entry = timeline.last.entry
      else { break }
      let next = order.successor(of: entry, now: now)
      playhead.effects.append(.audio(.planCrossfade(at: checkpoint, from: entry, into: next)))
    case .seekPending:
      playhead.stall(now: now)
    case .underrun(let epoch, let end):
      if epoch == timeline.splice.epoch, timeline.last.isPlaying {
        playhead.underrun(at: end, now: now)
      }
    case .mixChanged:
      let soon = now + Playhead.seamlessLead
      if timeline.segment(at: soon).isPlaying { playhead.renderAgain(before: soon, now: now) }
    case .deadlinePassed:
      break
    }
    return finishEvent(now: now)
  }

  private mutating func finishEvent(now: ServerInstant) -> [RoomEffect] {
    leaveRemovedEntry(now: now)
    return playhead.finishEvent(now: now)
  }

  private mutating func apply(
    _ intent: Intent, by author: Author?, ticket: Ticket?, now: ServerInstant
  )
    throws(Refusal) -> Outcome
  {
    let here = destination(now: now)
    let wasEmpty = queue.entries.isEmpty
    switch intent {
    case .play:
      let entry = try current(in: here)
      if here.isPlaying { return .applied }
      skipDirection = .forward
      let restart =
        here.isQueueEnd ? queue.neighbour(of: entry.id, .forward) ?? queue.entries.first : nil
      playhead.play(restart ?? entry, restart == nil ? here.position : .zero, now: now, for: ticket)
      return .accepted
    case .pause:
      playhead.pause(now: now)
      return .applied
    case .seek(let position):
      return move(to: try current(in: here), position, now: now, for: ticket)
    case .seekBy(let offset):
      return move(to: try current(in: here), here.position + offset, now: now, for: ticket)
    case .skip(let direction, let from):
      let entry = try current(in: here)
      if let from, from != entry.id { return .superseded }
      guard let next = queue.neighbour(of: entry.id, direction) else { throw direction.refusal }
      return move(to: next, start(of: next), skipDirection: direction, now: now, for: ticket)
    case .jump(let id):
      let entry = try queue.entry(id)
      return move(to: entry, start(of: entry), now: now, for: ticket)
    case .enqueue(let tracks, let isNext, _):
      try order.add(
        tracks, by: author, isNext: isNext, current: here.entry, stillHeard: playhead.entries)
    case .playNow(let selection):
      return try playNow(selection, by: author, now: now)
    case .remove(let ids):
      let unwanted = Set(try queue.entries(ids))
      if unwanted.isEmpty { return .superseded }
      order.removeAll(stillHeard: playhead.entries, where: unwanted.contains)
    case .move(let ids, let placement):
      let chosen = try queue.entries(ids)
      if chosen.isEmpty { return .superseded }
      try order.move(chosen, to: placement, by: author, current: here.entry)
    case .shuffle:
      order.queue.shuffle(after: here.entry, using: &random)
    case .clear:
      let upcoming = Set(queue.entries(after: here.entry))
      order.removeAll(stillHeard: playhead.entries, where: upcoming.contains)
    case .removeTracks(let tracks):
      order.removeAll(stillHeard: playhead.entries) { tracks.contains($0.track) }
    case .setRepeat(let mode):
      order.queue.repeatMode = mode
    }
    followQueueEdit(wasEmpty: wasEmpty, now: now)
    return .applied
  }

  private mutating func playNow(_ selection: Selection, by author: Author?, now: ServerInstant)
    throws(Refusal) -> Outcome
  {
    let current = destination(now: now).entry
    let first: QueueEntry?
    switch selection {
    case .tracks(let tracks):
      _ = try apply(.enqueue(tracks, next: true), by: author, ticket: nil, now: now)
      first = tracks.isEmpty ? nil : queue.entries(after: current).first
    case .entries(let ids):
      let chosen = try queue.entries(ids)
      _ = try apply(.move(ids, to: .next), by: author, ticket: nil, now: now)
      first = chosen.first
    }
    guard let first else { return .superseded }
    for intent in [Intent.jump(to: first.id), .play] {
      _ = try apply(intent, by: author, ticket: nil, now: now)
    }
    return .applied
  }

  /// Where a skip or a jump lands. That is live sound's present, even for the item that is playing.
  private func start(of entry: QueueEntry) -> MediaTime {
    liveWindows[entry.track]?.entrance ?? .zero
  }

  private func current(in segment: Segment) throws(Refusal) -> QueueEntry {
    guard let entry = segment.entry else {
      throw Refusal(.emptyQueue, "The queue is empty. Add a track first.")
    }
    return entry
  }

  private mutating func move(
    to entry: QueueEntry, _ position: MediaTime, skipDirection: Queue.Direction = .forward,
    now: ServerInstant, for ticket: Ticket?
  ) -> Outcome {
    self.skipDirection = skipDirection
    playhead.move(to: entry, max(position, .zero), now: now, for: ticket)
    return .accepted
  }

  /// Runs after every event, because a pause or a failure can strand the room on an entry that a
  /// splice was about to replace.
  private mutating func leaveRemovedEntry(now: ServerInstant) {
    if let target = playhead.chase.target {
      if queue.contains(target.entry) { return }
      if target.anchor != nil { playhead.chase.abandon() }
    }
    let upcoming = timeline.segment(at: playhead.spliceInstant(now: now)).entry
    guard let entry = playhead.pending?.entry ?? upcoming, !queue.contains(entry) else { return }
    if let replacement = order.replacement(of: entry) {
      _ = move(to: replacement, .zero, now: now, for: nil)
    } else {
      let here = playhead.destination(now: now)
      let hasRunOut = (here.isPlaying || here.isQueueEnd) && !queue.entries.isEmpty
      playhead.park(at: queue.entries.last, isQueueEnd: hasRunOut, now: now, answering: .superseded)
    }
  }

  private mutating func followQueueEdit(wasEmpty: Bool, now: ServerInstant) {
    if wasEmpty, let first = queue.entries.first {
      playhead.park(at: first, now: now, answering: .superseded)
    }
    leaveRemovedEntry(now: now)
    let changeable = timeline.segments(from: playhead.spliceInstant(now: now))
    if let join = order.firstWrongJoin(in: changeable, now: now) {
      playhead.renderAgain(before: join, now: now)
    }
    playhead.effects.append(.broadcastState)
  }

  /// Moves the chase's target past a track that cannot be played.
  private mutating func skipUnplayable(_ track: TrackID, reason: String, now: ServerInstant) {
    guard let target = playhead.chase.target, target.entry.track == track else { return }
    noteFailure(of: track, reason: reason, now: now)
    let direction = target.anchor == nil ? skipDirection : .forward
    let next =
      order.neighbour(of: target.entry, direction, now: now)
      ?? order.neighbour(of: target.entry, .forward, now: now)
    if let next {
      playhead.redirect(to: next, .zero, now: now)
      return
    }
    let refusal = Refusal(.unplayableTrack, "The track cannot be played: \(reason).")
    let resting = timeline.segment(at: playhead.spliceInstant(now: now)).entry
    // A download may succeed later, so the room keeps its place in a track that resumes.
    let resumes = track.capabilities.resumes
    if let resting, queue.contains(resting), !resumes || resting != target.entry {
      playhead.giveUp(on: track, now: now, because: refusal)
    } else {
      playhead.park(
        at: target.entry, resumes ? target.position : .zero, now: now,
        answering: .refused(refusal))
    }
  }

  private mutating func noteFailure(of track: TrackID, reason: String, now: ServerInstant) {
    order.noteFailure(of: track, now: now)
    playhead.effects.append(.announceSkipped(track, reason: reason))
  }
}

extension Queue.Direction {
  fileprivate var refusal: Refusal {
    switch self {
    case .forward: Refusal(.noNextTrack, "This is the last track, and repeat is off.")
    case .backward: Refusal(.noPreviousTrack, "This is the first track, and repeat is off.")
    }
  }
}
