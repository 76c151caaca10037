/// What a room's playback must keep to carry on after a restart.
package struct Bookmark: Sendable {
  package var queue: Queue
  package var entry: EntryID?
  package var position = MediaTime.zero
  package var isPlaying = false
  /// The room is paused because nothing was left to play.
  package var isQueueEnd = false

  package init(queue: Queue) {
    self.queue = queue
  }

  /// Moves to a later place. An entry that the queue lacks is one that autoplay has added since.
  package mutating func move(to later: QueueEntry, at position: MediaTime) {
    if !queue.contains(later) { queue.restore(filler: later) }
    entry = later.id
    self.position = position
  }

  /// A paused segment at the saved position, or at the queue's start if the saved entry is gone.
  func place(from start: ServerInstant) -> Segment {
    let saved = queue.entries.first { $0.id == entry }
    return Segment(
      entry: saved ?? queue.entries.first, position: saved == nil ? .zero : position, start: start,
      rate: .paused, isQueueEnd: isQueueEnd)
  }
}
