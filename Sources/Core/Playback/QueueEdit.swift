/// What one intent did to a queue. It holds enough to take that back from the queue as it is later,
/// without touching what others have done meanwhile.
struct QueueEdit: Sendable {
  /// How many of the entries before a displaced one are noted, in case some of them go too.
  private static let anchorsKept = 8

  /// An entry that the edit removed or moved, as it was before.
  private struct Displaced {
    let entry: QueueEntry
    /// The entries that stood before it and stayed in place, the nearest last.
    let anchors: [EntryID]
    let wasUpcoming: Bool
    let wasRemoved: Bool
    /// The edit moved it to a place after the current entry.
    let isAhead: Bool
  }

  /// The result of an undo.
  struct Reversal {
    let entries: [QueueEntry]
    let shuffledAt: Int
    /// Where playback goes back to, if it does.
    let place: Segment?
    /// The entries that are back in the queue.
    let restored: [QueueEntry]
  }

  let intent: Intent
  /// The request that the edit accepted. An undo makes it a request again.
  var request: Request?
  /// The queue's revision after the edit.
  private let revision: Int
  private let added: Set<EntryID>
  private var displaced: [Displaced] = []
  /// For a shuffle: the order before it, and the queue's `shuffledAt` then.
  private let unshuffled: (order: [EntryID], shuffledAt: Int)?
  /// If the edit changed what plays: where playback was, and the entry that it went to.
  private var departure: (from: Segment, to: EntryID?)?

  init(_ intent: Intent, from before: Playback, to after: Playback, now: ServerInstant) {
    self.intent = intent
    revision = after.queue.revision
    let origin = before.destination(now: now)
    let arrival = after.destination(now: now).entry
    let isPlayNow = if case .playNow = intent { true } else { false }
    if isPlayNow || arrival != origin.entry { departure = (origin, arrival?.id) }
    let upcoming = before.queue.entries(after: origin.entry)
    unshuffled = intent == .shuffle ? (upcoming.map(\.id), before.queue.shuffledAt) : nil

    var places = after.queue.entries.places
    let firstAhead = after.queue.entries(after: origin.entry).startIndex
    var anchors: [EntryID] = []
    for (index, entry) in before.queue.entries.enumerated() {
      let place = places.removeValue(forKey: entry.id)
      if let place, after.queue.entries[place].placedAt == entry.placedAt {
        if anchors.count == Self.anchorsKept { anchors.removeFirst() }
        anchors.append(entry.id)
        continue
      }
      displaced.append(
        Displaced(
          entry: entry, anchors: anchors, wasUpcoming: index >= upcoming.startIndex,
          wasRemoved: place == nil, isAhead: place ?? -1 >= firstAhead))
    }
    added = Set(places.keys)
  }

  /// How many entries the record holds, as a measure of its memory.
  var size: Int { added.count + displaced.count + (unshuffled?.order.count ?? 0) }

  func hasRemoved(where test: (QueueEntry) -> Bool) -> Bool {
    displaced.contains { $0.wasRemoved && test($0.entry) }
  }

  /// An undo will not bring these entries back.
  mutating func forgetRemoved(where isUnwanted: (QueueEntry) -> Bool) {
    displaced.removeAll { $0.wasRemoved && isUnwanted($0.entry) }
  }

  /// An undo will leave what is playing alone.
  mutating func keepPlayback() { departure = nil }

  /// Nil if nothing of the edit is left to take back.
  func reversal(of queue: Queue, current: QueueEntry?) throws(Refusal) -> Reversal? {
    let places = queue.entries.places
    let firstUpcoming = queue.entries(after: current).startIndex
    let goesBack = isPlayingOwnChoice(current)

    /// Whether the entry is still where the edit put it, and has not been played by itself since.
    func isUntouched(_ id: EntryID, isAhead: Bool) -> Bool {
      guard let place = places[id], queue.entries[place].placedAt <= revision else { return false }
      return goesBack || !isAhead || place >= firstUpcoming
    }
    let withdrawn = added.filter { isUntouched($0, isAhead: true) }
    var returning = displaced.filter {
      $0.wasRemoved
        || (queue.shuffledAt <= revision && isUntouched($0.entry.id, isAhead: $0.isAhead))
    }
    try fit(&returning, into: queue, freed: withdrawn.count)

    let lifted = withdrawn.union(returning.map(\.entry.id))
    let kept = queue.entries.filter { !lifted.contains($0.id) }
    let origin = departure?.from
    let canReturn =
      goesBack && origin?.isQueueEnd == false
      && (kept + returning.map(\.entry)).contains { $0 == origin?.entry }
    let playing = canReturn ? origin?.entry : current
    let played = queue.entries[..<queue.entries(after: playing).startIndex]
    // If the playing entry itself goes back, its old neighbours alone say where the others belong.
    let isPlayingMoved = returning.contains { $0.entry == playing }
    var entries = putBack(
      returning, among: kept,
      firstUpcoming: isPlayingMoved ? 0 : played.count { !lifted.contains($0.id) })

    var shuffledAt = queue.shuffledAt
    if let unshuffled, queue.shuffledAt == revision {
      sort(&entries, from: firstUpcoming, like: unshuffled.order)
      shuffledAt = unshuffled.shuffledAt
    }
    guard canReturn || !lifted.isEmpty || shuffledAt != queue.shuffledAt else { return nil }
    return Reversal(
      entries: entries, shuffledAt: shuffledAt, place: canReturn ? origin : nil,
      restored: returning.filter(\.wasRemoved).map(\.entry))
  }

  /// Whether the edit changed what plays, and the room has not yet left what it chose.
  private func isPlayingOwnChoice(_ current: QueueEntry?) -> Bool {
    guard let departure else { return false }
    guard let current, current.id != departure.to else { return current?.id == departure.to }
    return added.contains(current.id) || displaced.contains { $0.entry == current }
  }

  /// Leaves out filler, from the end, until the removed entries fit into the queue again.
  private func fit(_ returning: inout [Displaced], into queue: Queue, freed: Int) throws(Refusal) {
    let removed = returning.filter(\.wasRemoved).map(\.entry)
    guard !removed.isEmpty else { return }
    let filler = removed.filter(\.isFiller)
    try queue.checkSpace(for: removed.count - filler.count, counting: freed)
    let leftOut = Set(filler.suffix(queue.excess(with: removed.count - freed)))
    returning.removeAll { leftOut.contains($0.entry) }
  }

  /// Puts each entry after its nearest anchor. One that was still to come is never put among the played
  /// entries, nor in front of an entry that someone has put in that place since.
  private func putBack(_ returning: [Displaced], among kept: [QueueEntry], firstUpcoming: Int)
    -> [QueueEntry]
  {
    let places = kept.places
    var insertions: [Int: [QueueEntry]] = [:]
    for item in returning {
      let anchors = item.anchors.compactMap { places[$0] }
      let anchor = anchors.last { kept[$0].placedAt <= revision }
      let place = max(anchor.map { $0 + 1 } ?? 0, item.wasUpcoming ? firstUpcoming : 0)
      insertions[place, default: []].append(item.entry)
    }
    var entries: [QueueEntry] = []
    var waiting: [QueueEntry] = []
    for (place, entry) in kept.enumerated() {
      waiting += insertions[place] ?? []
      if entry.placedAt <= revision || place < firstUpcoming {
        entries += waiting
        waiting = []
      }
      entries.append(entry)
    }
    return entries + waiting + (insertions[kept.count] ?? [])
  }

  /// Sorts the entries that `order` names among their own places. All others stay where they are.
  private func sort(_ entries: inout [QueueEntry], from start: Int, like order: [EntryID]) {
    let ranks = Dictionary(zip(order, 0...)) { first, _ in first }
    let slots = entries.indices.dropFirst(start).filter {
      ranks[entries[$0].id] != nil && entries[$0].placedAt <= revision
    }
    let sorted = slots.map { entries[$0] }.sorted { ranks[$0.id] ?? 0 < ranks[$1.id] ?? 0 }
    for (slot, entry) in zip(slots, sorted) { entries[slot] = entry }
  }
}

extension [QueueEntry] {
  /// Each entry's index.
  fileprivate var places: [EntryID: Int] {
    Dictionary(zip(lazy.map(\.id), 0...)) { first, _ in first }
  }
}
