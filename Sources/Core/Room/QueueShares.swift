/// Keeps guests to their shares of a room's queue.
struct QueueShares: Sendable {
  /// The guests who have entries in the queue.
  private var guests: [Sender: Guest] = [:]

  /// The played entries that must go before `guest` adds `count` more. `played` are those that may go,
  /// the oldest first. Throws if that would not be enough.
  mutating func evictions(toAdd count: Int, by guest: Guest, to queue: Queue, played: [QueueEntry])
    throws(Refusal) -> Set<QueueEntry>
  {
    let authors = Set(queue.entries.compactMap(\.addedBy?.sender))
    guests = guests.filter { authors.contains($0.key) }
    guests[guest.sender] = guest
    var evicted: Set<QueueEntry> = []
    for share in GuestShare.allCases {
      func counts(_ entry: QueueEntry) -> Bool {
        let author = entry.addedBy?.sender.flatMap { guests[$0] }
        return share.includes(author, with: guest) && !evicted.contains(entry)
      }
      let limit = share.portion(of: queue.limit)
      let excess = max(queue.entries.count(where: counts) + count - limit, 0)
      let spare = played.filter(counts)
      guard spare.count >= excess else {
        throw Refusal(.queueFull, "\(share.holder) may have \(limit.of("track")) in the queue.")
      }
      evicted.formUnion(spare.prefix(excess))
    }
    // Those who were guests before a restart are not known here, so the end is kept for DJs too.
    let taken = queue.entries.count { !$0.isFiller } - evicted.count + count
    guard taken <= queue.limit - queue.limit / 8 else {
      throw Refusal(.queueFull, "The rest of the queue is kept for DJs.")
    }
    return evicted
  }
}
