/// The queue as it will be heard: without the tracks that lately failed to decode.
struct RunningOrder: Sendable {
  /// Long enough that a queue of broken files stops rather than spins; short enough that a drive
  /// which comes back is tried again.
  static let failureMemory = TimeSpan.seconds(60)

  var queue: Queue
  private var failures: [TrackID: ServerInstant] = [:]
  /// For each removed entry that the playhead still names, the entry that took its place.
  private var heirs: [QueueEntry: QueueEntry] = [:]

  init(queue: Queue) {
    self.queue = queue
  }

  mutating func remove(_ entry: QueueEntry, stillHeard: Set<QueueEntry>) {
    let heir = queue.neighbour(of: entry.id, .forward) { $0 != entry }
    heirs[entry] = entry
    heirs = heirs.filter { stillHeard.contains($0.key) }.compactMapValues {
      $0 == entry ? heir : $0
    }
    queue.removeAll { $0 == entry }
  }

  mutating func remove(_ tracks: Set<TrackID>, stillHeard: Set<QueueEntry>) {
    // Only these few need an heir.
    let named = stillHeard.union(heirs.values)
    queue.removeAll { tracks.contains($0.track) && !named.contains($0) }
    for entry in queue.entries where tracks.contains(entry.track) {
      remove(entry, stillHeard: stillHeard)
    }
  }

  func heir(of removed: QueueEntry) -> QueueEntry? { heirs[removed] }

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
    queue.neighbour(of: entry.id, direction) { candidate in
      failures[candidate.track].map { now - $0 >= Self.failureMemory } ?? true
    }
  }

  /// When the first join in `segments` that no longer follows this order would be heard.
  func firstWrongJoin(in segments: ArraySlice<Segment>, now: ServerInstant) -> ServerInstant? {
    for (before, after) in zip(segments, segments.dropFirst()) {
      // Playing on within one entry is an earlier seamless splice, not a join.
      let isJoin = after.isQueueEnd || after.position == .zero
      guard isJoin, before.isPlaying, let entry = before.entry else { continue }
      if neighbour(of: entry, .forward, now: now) != (after.isQueueEnd ? nil : after.entry) {
        return after.start
      }
    }
    return nil
  }
}
