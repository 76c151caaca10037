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

  /// A paused segment at the saved position, or at the queue's start if the saved entry is gone.
  func place(from start: ServerInstant) -> Segment {
    let saved = queue.entries.first { $0.id == entry }
    return Segment(
      entry: saved ?? queue.entries.first, position: saved == nil ? .zero : position, start: start,
      rate: .paused, isQueueEnd: isQueueEnd)
  }
}
