/// Names one place in a room's queue for good, whatever is added or removed around it.
package struct EntryID: Hashable, Sendable {
  package let number: UInt32

  package init(_ number: UInt32) {
    self.number = number
  }
}

package struct QueueEntry: Hashable, Sendable {
  package let id: EntryID
  package let track: TrackID

  package init(id: EntryID, track: TrackID) {
    self.id = id
    self.track = track
  }
}

package enum RepeatMode: String, CaseIterable, Sendable {
  case off
  case all
}

package struct Queue: Sendable {
  package enum Direction: Int, Sendable {
    case forward = 1
    case backward = -1
  }

  package private(set) var entries: [QueueEntry] = [] {
    didSet { revision += 1 }
  }
  /// Rises with each change to the entries.
  package private(set) var revision = 0
  package var repeatMode = RepeatMode.off
  private let limit: Int
  package private(set) var lastNumber: UInt32

  /// Entries that were saved under a higher limit are all kept.
  package init(limit: Int, entries: [QueueEntry] = [], lastNumber: UInt32 = 0) {
    self.limit = limit
    self.entries = entries
    self.lastNumber = lastNumber
  }

  package var freePlaces: Int { max(limit - entries.count, 0) }

  package func index(of id: EntryID) -> Int? {
    entries.firstIndex { $0.id == id }
  }

  func contains(_ entry: QueueEntry) -> Bool { index(of: entry.id) != nil }

  func entry(_ id: EntryID) throws(Refusal) -> QueueEntry {
    guard let index = index(of: id) else {
      throw Refusal(.unknownEntry, "The queue has no entry \(id.number).")
    }
    return entries[index]
  }

  /// The nearest acceptable entry on one side. With repeat on, the search wraps round and may end
  /// on the entry it began from.
  package func neighbour(
    of id: EntryID, _ direction: Direction, where isAcceptable: (QueueEntry) -> Bool = { _ in true }
  ) -> QueueEntry? {
    guard var index = index(of: id) else { return nil }
    for _ in entries.indices {
      index += direction.rawValue
      if !entries.indices.contains(index) {
        guard repeatMode == .all else { return nil }
        index = (index + entries.count) % entries.count
      }
      if isAcceptable(entries[index]) { return entries[index] }
    }
    return nil
  }

  /// Adds all of `tracks` or none, after `predecessor` or else at the end.
  mutating func insert(_ tracks: [TrackID], after predecessor: EntryID?) throws(Refusal) {
    guard tracks.count <= freePlaces else {
      throw Refusal(
        .queueFull,
        "The queue holds \(limit) entries and has room for \(freePlaces), not \(tracks.count).")
    }
    let place = predecessor.flatMap(index(of:)).map { $0 + 1 } ?? entries.count
    let added = tracks.map { track in
      lastNumber = lastNumber % .max + 1
      return QueueEntry(id: EntryID(lastNumber), track: track)
    }
    entries.insert(contentsOf: added, at: place)
  }

  mutating func removeAll(where isUnwanted: (QueueEntry) -> Bool) {
    entries.removeAll(where: isUnwanted)
  }
}
