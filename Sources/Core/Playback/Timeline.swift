/// One stretch of a timeline. From `start` until the next segment starts, `entry` is heard from
/// `position` on at `rate`.
package struct Segment: Equatable, Sendable {
  /// Nil while the queue is empty.
  package let entry: QueueEntry?
  package let position: MediaTime
  package let start: ServerInstant
  package let rate: Rate
  /// The room is paused here because nothing was left to play, not because someone paused.
  package internal(set) var isQueueEnd = false
  /// How long the previous track keeps fading out after `start`.
  var overlap = TimeSpan.zero

  package var isPlaying: Bool { rate != .paused }

  package func position(at instant: ServerInstant) -> MediaTime {
    position + MediaTime(max(instant - start, .zero), at: rate)
  }
}

extension Segment {
  package init(_ entry: QueueEntry?, at position: MediaTime, from start: ServerInstant, rate: Rate)
  {
    self.init(entry: entry, position: position, start: start, rate: rate)
  }
}

/// A cut in a room's stream: new audio replaces all that was sent for `start` and later. The audio
/// from one splice to the next is an epoch, and epochs are numbered in order.
package struct Splice: Equatable, Sendable {
  package let epoch: UInt32
  package let start: ServerInstant
  /// The new audio begins as a copy of the old, so nobody hears the join.
  package let isSeamless: Bool

  package init(epoch: UInt32, start: ServerInstant, isSeamless: Bool) {
    self.epoch = epoch
    self.start = start
    self.isSeamless = isSeamless
  }
}

/// What a room hears when. The timeline reaches as far ahead as audio has been rendered.
package struct Timeline: Equatable, Sendable {
  /// In order of `start`, and never empty.
  package private(set) var segments = [
    Segment(entry: nil, position: .zero, start: .origin, rate: .paused)
  ]
  package private(set) var splice = Splice(epoch: 0, start: .origin, isSeamless: false)
  /// When the last audible splice takes effect. Until then the timeline shows an outdated past.
  package private(set) var settlesAt = ServerInstant.origin

  package init() {}

  /// For a stream that has no tracks, such as a voice.
  package init(splice: Splice) {
    self.splice = splice
  }

  /// A relay's copy of the server's timeline.
  package init?(segments: [Segment], splice: Splice, settlesAt: ServerInstant) {
    guard !segments.isEmpty else { return nil }
    self.segments = segments
    self.splice = splice
    self.settlesAt = settlesAt
  }

  package var last: Segment { segments[segments.count - 1] }

  /// The first join that has not been forgotten. A join is where one track ends by itself, and the
  /// next track or the end of the queue follows.
  var nextJoin: ServerInstant? { segments.dropFirst().first { $0.start > splice.start }?.start }

  /// A copy that shows only when the sound starts and stops: no entries, positions or joins.
  var redacted: Timeline {
    var blank = self
    blank.segments = []
    for segment in segments where segment.rate != blank.segments.last?.rate {
      var start = segment.start
      if segment.isPlaying, blank.segments.isEmpty {
        start = start < splice.start ? .origin : splice.start
      }
      blank.segments.append(Segment(entry: nil, position: .zero, start: start, rate: segment.rate))
    }
    return blank
  }

  package func segment(at instant: ServerInstant) -> Segment {
    segments[index(at: instant)]
  }

  /// The segment heard at `instant`, and all later ones.
  package func segments(from instant: ServerInstant) -> ArraySlice<Segment> {
    segments[index(at: instant)...]
  }

  mutating func splice(in segment: Segment, isSeamless: Bool) {
    splice = Splice(epoch: splice.epoch &+ 1, start: segment.start, isSeamless: isSeamless)
    if !isSeamless { settlesAt = segment.start }
    append(segment)
  }

  /// Adds a segment within the current epoch, as at a natural track change.
  mutating func append(_ segment: Segment) {
    segments.removeAll { $0.start >= segment.start }
    segments.append(segment)
  }

  mutating func rename(splice new: Splice) { splice = new }

  /// Drops all that lies before the splice, for listeners who did not hear it.
  mutating func cutOffPast() {
    forget(before: splice.start)
    settlesAt = max(settlesAt, splice.start)
    let first = segments[0]
    guard first.start < splice.start else { return }
    segments[0] = Segment(
      entry: first.entry, position: first.position(at: splice.start), start: splice.start,
      rate: first.rate, isQueueEnd: first.isQueueEnd)
  }

  mutating func forget(before instant: ServerInstant) {
    segments.removeFirst(index(at: instant))
  }

  private func index(at instant: ServerInstant) -> Int {
    segments.lastIndex { $0.start <= instant } ?? 0
  }
}
