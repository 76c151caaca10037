/// Decides what a room plays next. It holds the queue's playback, and feeds that from requests, the
/// DJs' line and the library. It checks nobody's rights.
package struct QueueScheduler: Sendable {
  /// Offers a track of the library, for a room whose queue has run out.
  package typealias Picker = () -> TrackID?

  /// How many library picks are tried, in search of one that was not played recently.
  private static let picksTried = 8
  /// A play counts from this position on, or from the middle of a shorter track.
  private static let secondsOfAPlay = 15.0

  package internal(set) var playback: Playback
  package internal(set) var board: RequestBoard
  package internal(set) var line: DJLine
  package internal(set) var history: History
  package internal(set) var feedback: Feedback
  package internal(set) var episodes: EpisodeMarks
  var effects: [RoomEffect] = []
  /// The requests that have become entries, until those play.
  private var granted: [EntryID: Request] = [:]
  private var lastCounted: EntryID?
  private var shares = QueueShares()
  /// The inputs for which the queue was last put in the DJs' order. They are kept to avoid
  /// repeating that work, which takes milliseconds for a long queue.
  private var arrangement: (revision: Int, entry: EntryID?, order: [MemberID]) = (0, nil, [])

  init(_ snapshot: RoomSnapshot, seed: UInt64) {
    playback = Playback(snapshot.bookmark, seed: seed)
    playback.speed = snapshot.options.speed
    board = snapshot.board
    line = snapshot.line
    history = snapshot.history
    episodes = snapshot.episodes
    feedback = Feedback(entry: playback.destination(now: .origin).entry?.id)
  }

  package func current(now: ServerInstant) -> QueueEntry? {
    // The timeline's copy may name an earlier author.
    playback.destination(now: now).entry.map { (try? playback.queue.entry($0.id)) ?? $0 }
  }

  mutating func submit(_ intent: Intent, by author: Author?, ticket: Ticket?, now: ServerInstant)
    throws(Refusal) -> Outcome
  {
    let result = playback.submit(intent, by: author, ticket: ticket, now: now)
    if case .refused(let refusal) = result.outcome { throw refusal }
    effects += result.effects
    if case .removeTracks(let tracks) = intent { board.removeAll { tracks.contains($0.track) } }
    return result.outcome
  }

  mutating func handle(_ event: PlaybackEvent, now: ServerInstant) {
    effects += playback.handle(event, now: now) { [episodes] in
      episodes.marks[$0]?.position ?? .zero
    }
  }

  /// Call this before a caller adds `count` entries. A guest's played entries make way for new ones.
  mutating func claimShare(of count: Int, for caller: Caller, now: ServerInstant) throws(Refusal) {
    let evicted = try evictions(toAdd: count, for: caller, now: now)
    guard !evicted.isEmpty else { return }
    effects += playback.edit(now: now) { $0.removeAll(stillHeard: $1, where: evicted.contains) }
  }

  private mutating func evictions(toAdd count: Int, for caller: Caller, now: ServerInstant)
    throws(Refusal) -> Set<QueueEntry>
  {
    guard let guest = caller.guest else { return [] }
    let queue = playback.queue
    let heard = Set(playback.timeline.segments.compactMap(\.entry))
    let played = queue.entries[..<queue.entries(after: current(now: now)).startIndex].dropLast()
    return try shares.evictions(
      toAdd: count, by: guest, to: queue, played: played.filter { !heard.contains($0) })
  }

  /// Takes a request off the board, once it has become the newest entry.
  mutating func grant(_ request: Request) {
    board.removeAll { $0.id == request.id }
    let queued = Set(playback.queue.entries.map(\.id))
    granted = granted.filter { queued.contains($0.key) }
    granted[EntryID(playback.queue.lastNumber)] = request
    effects.append(.announceRequest(request, .accepted))
  }

  /// A request is met when its track plays, however that came about.
  private mutating func noteRequestPlaying(as entry: QueueEntry) {
    var met = board.requests.filter { $0.track == entry.track }
    if let request = granted.removeValue(forKey: entry.id) { met.append(request) }
    board.removeAll { $0.track == entry.track }
    effects += met.map { .announceRequest($0, .playing) }
  }

  /// Makes sure that something follows `entry`: the top request, or else a library pick. Call this
  /// as late as possible, so that late votes count.
  mutating func topUp(after entry: QueueEntry?, now: ServerInstant, pick: Picker) {
    if let entry, !playback.queue.contains(entry) { return }
    let next = entry.flatMap { playback.neighbour(after: $0, now: now) }
    let wraps = playback.queue.entries(after: entry).isEmpty
    guard wraps || next?.isFiller ?? true else { return }
    if let request = board.requests.first(where: { !$0.needsApproval }) {
      let isAdded = add([request.track], by: .sender(request.by), after: entry, now: now)
      if isAdded { grant(request) }
    } else if next == nil, let track = freshTrack(now: now, pick: pick) {
      _ = add([track], by: .library, after: entry, now: now)
    }
  }

  mutating func removeUpcoming(now: ServerInstant, where isUnwanted: (QueueEntry) -> Bool) {
    let unwanted = Set(playback.queue.entries(after: current(now: now)).filter(isUnwanted))
    effects += playback.edit(now: now) { $0.removeAll(stillHeard: $1, where: unwanted.contains) }
  }

  /// Plays an episode now, from `position` or else from where the room left it.
  mutating func play(
    _ episode: TrackID, from position: MediaTime?, by author: Author, now: ServerInstant
  ) throws(Refusal) {
    var intents = (position.map { [Intent.seek(to: $0)] } ?? []) + [.play]
    let isNew = current(now: now)?.track != episode || playback.destination(now: now).isQueueEnd
    if isNew {
      let queued = playback.queue.entries(after: current(now: now)).first { $0.track == episode }
      intents = [.playNow(queued.map { .entries([$0.id]) } ?? .tracks([episode]))]
    }
    for intent in intents { _ = try submit(intent, by: author, ticket: nil, now: now) }
    if isNew, let position { episodes.set(episode, position: position) }
  }

  /// Carries out an undo. The entries that it brings back count towards a guest's share.
  mutating func revert(_ reversal: QueueEdit.Reversal, for caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    let own = reversal.restored.count { $0.addedBy == .sender(caller.sender) }
    if own > 0 { _ = try evictions(toAdd: own, for: caller, now: now) }
    effects += playback.revert(reversal, now: now)
  }

  mutating func notePosition(now: ServerInstant) {
    let here = playback.destination(now: now)
    // Until `reconcile` has seen a new entry, the position has not been moved to its resume point.
    guard let entry = here.entry, entry.track.capabilities.resumes, entry.id == feedback.entry,
      !here.isQueueEnd
    else { return }
    episodes.note(here.position, in: entry.track)
  }

  /// Counts the current entry as a play, once. Autoplay's picks say nothing of what people like.
  mutating func countPlay(now: ServerInstant, duration: (TrackID) -> MediaTime) {
    let here = playback.destination(now: now)
    guard here.isPlaying, here.entry?.id != lastCounted, let entry = current(now: now),
      !entry.isFiller
    else { return }
    let half = (duration(entry.track).seconds ?? .infinity) / 2
    guard here.position.seconds ?? 0 >= min(half, Self.secondsOfAPlay) else { return }
    lastCounted = entry.id
    effects.append(.countPlay(entry.track))
  }

  /// Marks an episode as played when rendering reaches its end.
  mutating func noteEnd(now: ServerInstant) {
    let last = playback.timeline.last
    guard last.isPlaying, let track = last.entry?.track, track.capabilities.resumes else { return }
    episodes.finish(track, at: last.position(at: now))
  }

  /// Updates the history, feedback, resume point and DJs' order for the current entry. It runs
  /// after every event, as any event may have changed the track.
  mutating func reconcile(now: ServerInstant) {
    let here = playback.destination(now: now)
    let entry = current(now: now)
    // A live item enters the history under each of its titles instead.
    if let entry, entry.track.kind != .live, here.isPlaying, !playback.isSeeking {
      if entry != history.plays.last?.entry { noteRequestPlaying(as: entry) }
      history.note(entry, now: now)
    }
    if entry?.id != feedback.entry {
      feedback = Feedback(entry: entry?.id)
      if let member = entry?.addedBy?.sender?.member { line.turnBegan(of: member) }
      if let entry, let left = episodes.marks[entry.track]?.position, left > here.position {
        effects += playback.resume(entry, at: left, now: now)
      }
    }
    notePosition(now: now)
    guard !line.order.isEmpty, arrangement != (playback.queue.revision, entry?.id, line.order)
    else { return }
    effects += playback.edit(now: now) { [line] order, _ in
      order.queue.reorder(after: entry, line.arranged)
    }
    arrangement = (playback.queue.revision, entry?.id, line.order)
  }

  /// Queues tracks after `entry`. Played entries make way for them. Returns whether there was space.
  mutating func add(
    _ tracks: [TrackID], by author: Author?, after entry: QueueEntry?, now: ServerInstant
  ) -> Bool {
    var isAdded = false
    let current = current(now: now)
    effects += playback.edit(now: now) { order, heard in
      let kept = heard.union([current].compactMap(\.self))
      isAdded =
        (try? order.add(
          tracks, by: author, isNext: true, evictsPast: true, current: entry, stillHeard: kept))
        != nil
    }
    return isAdded
  }

  /// A library pick that is not in the history, or else the pick that was played longest ago.
  private func freshTrack(now: ServerInstant, pick: Picker) -> TrackID? {
    var best: (track: TrackID, lastPlay: Int)?
    for _ in 0..<Self.picksTried {
      guard let track = pick() else { break }
      guard !playback.hasFailed(track, now: now) else { continue }
      guard let lastPlay = history.plays.lastIndex(where: { $0.entry.track == track }) else {
        return track
      }
      if lastPlay < best?.lastPlay ?? .max { best = (track, lastPlay) }
    }
    return best?.track
  }
}
