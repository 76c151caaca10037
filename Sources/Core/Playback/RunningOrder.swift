/// The queue as it will be heard: without the tracks that recently failed to decode.
struct RunningOrder: Sendable {
  /// How long a failed track is skipped: long enough that a queue of broken files stops rather than
  /// spins, and short enough that a file which is put back is tried again.
  static let failureMemory = TimeSpan.seconds(60)

  var queue: Queue
  private var failures: [TrackID: ServerInstant] = [:]
  /// For each removed entry that the playhead still names, the entry that took its place.
  private var replacements: [QueueEntry: QueueEntry] = [:]

  init(queue: Queue) {
    self.queue = queue
  }

  private mutating func remove(_ entry: QueueEntry, stillHeard: Set<QueueEntry>) {
    let replacement = queue.neighbour(of: entry.id, .forward) { $0 != entry }
    replacements[entry] = entry
    replacements = replacements.filter { stillHeard.contains($0.key) }.compactMapValues {
      $0 == entry ? replacement : $0
    }
    queue.removeAll { $0 == entry }
  }

  mutating func removeAll(stillHeard: Set<QueueEntry>, where isUnwanted: (QueueEntry) -> Bool) {
    // Only these entries need a replacement recorded.
    let named = stillHeard.union(replacements.values)
    queue.removeAll { isUnwanted($0) && !named.contains($0) }
    for entry in queue.entries where isUnwanted(entry) { remove(entry, stillHeard: stillHeard) }
  }

  /// Adds all of `tracks` or none. Tracks that people add go ahead of filler, and evict it from a
  /// full queue. With `evictsPast`, any played entry may be evicted too, so that autoplay can go on
  /// for ever.
  mutating func add(
    _ tracks: [TrackID], by author: Author?, isNext: Bool, evictsPast: Bool = false,
    current: QueueEntry?,
    stillHeard: Set<QueueEntry>
  ) throws(Refusal) {
    let excess = queue.excess(with: tracks.count)
    if excess > 0 {
      let upcoming = queue.entries(after: current)
      let past = queue.entries[..<upcoming.startIndex].filter { $0.isFiller || evictsPast }
      let future = author == .library ? [] : upcoming.reversed().filter(\.isFiller)
      let spare = (past + future).filter { !stillHeard.contains($0) && $0 != current }
      try queue.checkSpace(for: tracks.count, counting: spare.count)
      removeAll(stillHeard: stillHeard, where: Set(spare.prefix(excess)).contains)
    }
    let upcoming = queue.entries(after: current)
    let firstFiller = author == .library ? nil : upcoming.firstIndex(where: \.isFiller)
    queue.insert(
      tracks, by: author, at: isNext ? upcoming.startIndex : firstFiller ?? upcoming.endIndex,
      isPlaced: isNext && !evictsPast)
  }

  mutating func move(
    _ entries: [QueueEntry], to placement: Placement, by author: Author?, current: QueueEntry?
  ) throws(Refusal) {
    let place: Int
    switch placement {
    case .next: place = queue.entries(after: current).startIndex
    case .after(let anchor): place = try queue.index(after: anchor)
    case .before(let anchor):
      place = try queue.index(after: anchor) - (queue.wasJustRemoved(anchor) ? 0 : 1)
    }
    queue.move(entries, to: place, by: author)
  }

  func replacement(of removed: QueueEntry) -> QueueEntry? { replacements[removed] }

  mutating func noteFailure(of track: TrackID, now: ServerInstant) {
    if failures.count > 2 * queue.entries.count {
      let queued = Set(queue.entries.map(\.track))
      failures = failures.filter { queued.contains($0.key) }
    }
    failures[track] = now
  }

  func neighbour(of entry: QueueEntry, _ direction: Queue.Direction, now: ServerInstant)
    -> QueueEntry?
  {
    queue.neighbour(of: entry.id, direction) { !hasFailed($0.track, now: now) }
  }

  /// What plays when `entry` ends by itself.
  func successor(of entry: QueueEntry, now: ServerInstant) -> QueueEntry? {
    let repeats =
      queue.repeatMode == .one && queue.contains(entry) && !hasFailed(entry.track, now: now)
    return repeats ? entry : neighbour(of: entry, .forward, now: now)
  }

  func hasFailed(_ track: TrackID, now: ServerInstant) -> Bool {
    failures[track].map { now - $0 < Self.failureMemory } ?? false
  }

  /// The start of the first track change in `segments` that no longer follows this order.
  func firstWrongJoin(in segments: ArraySlice<Segment>, now: ServerInstant) -> ServerInstant? {
    for (before, after) in zip(segments, segments.dropFirst()) {
      // Playing on within one entry is an earlier seamless splice, not a join.
      let isJoin = after.isQueueEnd || after.position == .zero || after.entry != before.entry
      guard isJoin, before.isPlaying, let entry = before.entry else { continue }
      if successor(of: entry, now: now) != (after.isQueueEnd ? nil : after.entry) {
        return after.start
      }
    }
    return nil
  }
}
