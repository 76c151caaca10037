/// What a room has played.
package struct History: Sendable {
  /// A play of an earlier run keeps its date, as the system's date may be wrong when it is loaded.
  package enum Start: Equatable, Sendable {
    case thisRun(ServerInstant)
    case earlierRun(date: Int)
  }

  /// An entry, and when it began to play.
  package struct Play: Equatable, Sendable {
    package let entry: QueueEntry
    package let start: Start
    /// What a live item was playing. It is kept here, as the item itself does not last.
    package let title: String?

    package init(entry: QueueEntry, start: Start, title: String? = nil) {
      self.title = title
      self.entry = entry
      self.start = start
    }
  }

  package static let playsKept = 200

  /// The newest play is last.
  package private(set) var plays: [Play]
  /// Counts the plays since this history was loaded.
  package private(set) var revision = 0

  package init(plays: [Play] = []) {
    self.plays = plays.suffix(Self.playsKept)
  }

  mutating func note(_ entry: QueueEntry, title: String? = nil, now: ServerInstant) {
    guard entry != plays.last?.entry || title != plays.last?.title else { return }
    plays =
      plays.suffix(Self.playsKept - 1) + [Play(entry: entry, start: .thisRun(now), title: title)]
    revision += 1
  }
}
