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

  /// The place after another room's music has moved here. The entries that people had chosen and not
  /// yet heard follow that music. Played entries and filler are kept as far as there is space.
  func replaced(by music: Bookmark, addedBy author: Author) throws(Refusal) -> Bookmark {
    var merged = music
    merged.queue = queue
    merged.queue.repeatMode = music.queue.repeatMode
    var arriving: [QueueEntry] = []
    for entry in music.queue.entries {
      let id = merged.queue.takeEntryID()
      arriving.append(
        QueueEntry(id: id, track: entry.track, addedBy: entry.isFiller ? .library : author))
      if entry.id == music.entry { merged.entry = id }
    }
    let played = arriving.prefix { $0.id != merged.entry }
    let current = arriving.dropFirst(played.count).prefix(1)
    let upcoming = arriving.dropFirst(played.count + 1)
    let unheard = queue.entries.drop { $0.id != entry }.dropFirst(isQueueEnd ? 1 : 0)
    let chosen = current + (upcoming + unheard).filter { !$0.isFiller }
    let filler = (upcoming.contains(where: \.isFiller) ? upcoming : unheard).filter(\.isFiller)
    try queue.checkSpace(for: chosen.count, counting: queue.entries.count)
    let space = max(queue.limit - chosen.count, 0)
    let past = played.suffix(space)
    merged.queue.replaceEntries(with: Array(past + chosen + filler.prefix(space - past.count)))
    return merged
  }
}
