/// What a room's playback must keep to carry on after a restart.
package struct Bookmark: Sendable {
  /// The position was reached at `since`, and moves on from there at `rate`.
  package struct Motion: Sendable {
    package let since: ServerInstant
    package let rate: Rate

    package init(since: ServerInstant, rate: Rate) {
      self.since = since
      self.rate = rate
    }
  }

  package var queue: Queue
  package var entry: EntryID?
  package var position = MediaTime.zero
  package var isPlaying = false
  /// The room is paused because nothing was left to play.
  package var isQueueEnd = false
  /// Nil while the position stands still, which it also does while the room waits for a track.
  package var motion: Motion?

  package init(queue: Queue) {
    self.queue = queue
  }

  package func position(at instant: ServerInstant) -> MediaTime {
    guard let motion else { return position }
    return position + MediaTime(max(instant - motion.since, .zero), at: motion.rate)
  }

  /// Whether the room has only played on since `earlier`.
  func follows(from earlier: Bookmark) -> Bool {
    let drift = position - earlier.position(at: motion?.since ?? .origin)
    return queue.revision == earlier.queue.revision && queue.repeatMode == earlier.queue.repeatMode
      && entry == earlier.entry && isPlaying == earlier.isPlaying
      && isQueueEnd == earlier.isQueueEnd && motion?.rate == earlier.motion?.rate
      && abs(drift.seconds ?? .infinity) < 0.001
  }

  /// A paused segment at the saved position, or at the queue's start if the saved entry is gone.
  func place(from start: ServerInstant) -> Segment {
    let saved = queue.entries.first { $0.id == entry }
    return Segment(
      entry: saved ?? queue.entries.first, position: saved == nil ? .zero : position, start: start,
      rate: .paused, isQueueEnd: isQueueEnd)
  }
}
