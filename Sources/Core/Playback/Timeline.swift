/// From `start` until the next segment starts, `entry` is heard from `position` on at `rate`.
package struct Segment: Equatable, Sendable {
  /// Nil while the queue is empty.
  package let entry: QueueEntry?
  package let position: MediaTime
  package let start: ServerInstant
  package let rate: Rate
  /// The room rests here because nothing was left to play, not because someone paused.
  var isQueueEnd = false
  /// For this long, the track before is still fading out.
  var overlap = TimeSpan.zero

  package var isPlaying: Bool { rate != .paused }

  package func position(at instant: ServerInstant) -> MediaTime {
    position + MediaTime(max(instant - start, .zero), at: rate)
  }
}

/// A new epoch, which replaces all audio from `start` on.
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

/// What is heard when. It reaches as far ahead as audio has been rendered.
package struct Timeline: Sendable {
  /// In order of `start`, and never empty.
  package private(set) var segments = [
    Segment(entry: nil, position: .zero, start: .origin, rate: .paused)
  ]
  package private(set) var splice = Splice(epoch: 0, start: .origin, isSeamless: false)
  /// When the last audible splice takes effect. Until then the timeline shows an outdated past.
  package private(set) var settlesAt = ServerInstant.origin

  package init() {}

  package var last: Segment { segments[segments.count - 1] }

  /// The first natural track change, or end of the queue, that has not been forgotten.
  var nextJoin: ServerInstant? { segments.dropFirst().first { $0.start > splice.start }?.start }

  /// Only when the sound starts and stops: no entries, no positions and no joins.
  var anonymous: Timeline {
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

  /// A natural track change, within the epoch.
  mutating func append(_ segment: Segment) {
    segments.removeAll { $0.start >= segment.start }
    segments.append(segment)
  }

  mutating func forget(before instant: ServerInstant) {
    segments.removeFirst(index(at: instant))
  }

  private func index(at instant: ServerInstant) -> Int {
    segments.lastIndex { $0.start <= instant } ?? 0
  }
}
