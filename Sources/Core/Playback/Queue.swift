/// Identifies one queue entry permanently, whatever is added or removed around it.
package struct EntryID: Hashable, Sendable {
  package let number: UInt32

  package init(_ number: UInt32) {
    self.number = number
  }
}

/// Who added an entry to the queue.
package enum Author: Hashable, Sendable {
  case sender(Sender)
  /// The room's autoplay, which picks from the library to keep playing.
  case library

  package var sender: Sender? {
    if case .sender(let sender) = self { sender } else { nil }
  }
}

/// One place in a queue. A track that is queued twice has two entries.
package struct QueueEntry: Hashable, Sendable {
  package let id: EntryID
  package let track: TrackID
  /// Nil if unknown. The author can change, so equality ignores it.
  package var addedBy: Author?
  /// The queue's revision when someone last chose this entry's place, by moving it or by adding it to
  /// play next. An undo of an earlier edit leaves the entry there.
  var placedAt = 0

  package init(id: EntryID, track: TrackID, addedBy: Author? = nil) {
    self.id = id
    self.track = track
    self.addedBy = addedBy
  }

  /// Filler is an entry that autoplay added. It makes way for whatever people add.
  package var isFiller: Bool { addedBy == .library }

  package static func == (left: QueueEntry, right: QueueEntry) -> Bool {
    left.id == right.id && left.track == right.track
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(id) }
}

extension [QueueEntry] {
  var fillerLast: Self { filter { !$0.isFiller } + filter(\.isFiller) }
}

/// What repeats: nothing, the whole queue or the current entry.
package enum RepeatMode: String, CaseIterable, Sendable {
  case off
  case all
  case one
}

/// A room's ordered entries: past, current and upcoming.
package struct Queue: Sendable {
  /// A direction through the queue. The raw value is the step in index.
  package enum Direction: Int, Sendable {
    case forward = 1
    case backward = -1
  }

  private static let maxRecentlyRemoved = 64

  package private(set) var entries: [QueueEntry] = [] {
    didSet { revision += 1 }
  }
  /// Rises with each change to the entries.
  package private(set) var revision = 0
  /// The revision that the latest shuffle made.
  var shuffledAt = 0
  package var repeatMode = RepeatMode.off
  let limit: Int
  /// The most recently removed entries, each with the entry before it. An edit that someone made at
  /// the same moment may still name them.
  private var recentlyRemoved: [(id: EntryID, predecessor: EntryID?)] = []
  /// The number in the newest entry's id.
  package private(set) var lastNumber: UInt32

  /// All of `entries` are kept, even if they were saved under a higher limit.
  package init(limit: Int, entries: [QueueEntry] = [], lastNumber: UInt32 = 0) {
    self.limit = limit
    self.entries = entries
    self.lastNumber = lastNumber
  }

  /// An id that no entry of this queue has had or will have.
  mutating func takeEntryID() -> EntryID {
    lastNumber &+= 1
    return EntryID(lastNumber)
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

  /// The entries with these ids, in the queue's order. Those that have gone are left out. Throws if
  /// that leaves none, unless one has only just been removed.
  func entries(_ ids: [EntryID]) throws(Refusal) -> [QueueEntry] {
    let wanted = Set(ids)
    let found = entries.filter { wanted.contains($0.id) }
    guard found.isEmpty, let first = ids.first, !ids.contains(where: wasJustRemoved) else {
      return found
    }
    return [try entry(first)]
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

  func wasJustRemoved(_ id: EntryID) -> Bool { recentlyRemoved.contains { $0.id == id } }

  /// The index after an entry, or where it was if it has just been removed.
  func index(after id: EntryID) throws(Refusal) -> Int {
    var anchor = id
    for removal in recentlyRemoved where removal.id == anchor {
      guard let predecessor = removal.predecessor else { return 0 }
      anchor = predecessor
    }
    return (index(of: try entry(anchor).id) ?? 0) + 1
  }

  /// The entries that follow `current`.
  package func entries(after current: QueueEntry?) -> ArraySlice<QueueEntry> {
    entries.dropFirst(current.flatMap { index(of: $0.id) }.map { $0 + 1 } ?? 0)
  }

  func checkSpace(for count: Int, counting spare: Int) throws(Refusal) {
    let room = max(limit - entries.count + spare, 0)
    guard count <= room else {
      throw Refusal(
        .queueFull, "The queue holds \(limit) entries and has room for \(room), not \(count).")
    }
  }

  /// How many entries must go before `count` more fit.
  func excess(with count: Int) -> Int { max(entries.count + count - limit, 0) }

  /// Inserts new entries. Call `checkSpace` first. `isPlaced` says that someone chose the place.
  mutating func insert(
    _ tracks: [TrackID], by author: Author?, at place: Int, isPlaced: Bool = false
  ) {
    let added = tracks.map { track in
      lastNumber = lastNumber % .max + 1
      var entry = QueueEntry(id: EntryID(lastNumber), track: track, addedBy: author)
      if isPlaced { entry.placedAt = revision + 1 }
      return entry
    }
    entries.insert(contentsOf: added, at: place)
  }

  /// Appends an entry of autoplay's that was not saved with the queue.
  mutating func restore(filler: QueueEntry) {
    entries.append(QueueEntry(id: filler.id, track: filler.track, addedBy: .library))
    lastNumber = max(lastNumber, filler.id.number)
  }

  /// Moves entries to `place`, an index from before the move. Moving filler counts as choosing it,
  /// so `author` becomes its author.
  mutating func move(_ chosen: [QueueEntry], to place: Int, by author: Author?) {
    let isChosen = Set(chosen).contains
    let moved = chosen.map { entry in
      var entry = entry
      if entry.isFiller { entry.addedBy = author }
      entry.placedAt = revision + 1
      return entry
    }
    entries =
      entries[..<place].filter { !isChosen($0) } + moved
      + entries[place...].filter { !isChosen($0) }
  }

  mutating func shuffle(after current: QueueEntry?, using random: inout SeededRandom) {
    let shuffled = entries(after: current).shuffled(using: &random).fillerLast
    entries.replaceSubrange(entries(after: current).indices, with: shuffled)
    shuffledAt = revision
  }

  /// Takes the entries as an undo has arranged them.
  mutating func replaceEntries(with arranged: [QueueEntry]) {
    entries = arranged
    let present = Set(arranged.map(\.id))
    recentlyRemoved.removeAll { present.contains($0.id) }
  }

  mutating func reorder(after current: QueueEntry?, _ ordered: ([QueueEntry]) -> [QueueEntry]) {
    let upcoming = entries(after: current)
    let arranged = ordered(Array(upcoming))
    if !arranged.elementsEqual(upcoming) {
      entries.replaceSubrange(upcoming.indices, with: arranged)
    }
  }

  mutating func removeAll(where isUnwanted: (QueueEntry) -> Bool) {
    var kept: [QueueEntry] = []
    for entry in entries {
      if isUnwanted(entry) {
        recentlyRemoved.append((entry.id, kept.last?.id))
      } else {
        kept.append(entry)
      }
    }
    recentlyRemoved = recentlyRemoved.suffix(Self.maxRecentlyRemoved)
    if kept.count < entries.count { entries = kept }
  }
}
