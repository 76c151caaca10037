/// What a room has played.
package struct History: Sendable {
  /// An entry, and when it began to play.
  package struct Play: Equatable, Sendable {
    package let entry: QueueEntry
    package let instant: ServerInstant

    package init(entry: QueueEntry, instant: ServerInstant) {
      self.entry = entry
      self.instant = instant
    }
  }

  static let playsKept = 200

  /// The newest play is last.
  package private(set) var plays: [Play]
  package private(set) var revision = 0

  package init(plays: [Play] = []) {
    self.plays = plays
  }

  mutating func note(_ entry: QueueEntry, now: ServerInstant) {
    guard entry != plays.last?.entry else { return }
    plays = plays.suffix(Self.playsKept - 1) + [Play(entry: entry, instant: now)]
    revision += 1
  }
}
