import Core
import Posix

/// Rooms' queues, as linked lists: each row names the entry before it. An edit then writes at most
/// three rows for each entry that it moves, however long the queue is.
struct QueueTable {
  private struct Link {
    let entry: QueueEntry
    let previous: EntryID?
  }

  let sql: SQLite

  /// By the room's id.
  func load() throws(Failure) -> [String: [QueueEntry]] {
    var links: [String: [Link]] = [:]
    try sql.each("SELECT room, entry, track, author, previous FROM queue_entries") { row in
      let room = row.text()
      let link = Link(
        entry: row.queueEntry(), previous: row.optional { EntryID(UInt32(clamping: $0.integer())) })
      links[room, default: []].append(link)
    }
    return links.mapValues(Self.ordered)
  }

  /// `earlier` is what the database has.
  func save(_ entries: [QueueEntry], over earlier: [QueueEntry], in room: RoomID) throws(Failure) {
    var stale = Dictionary(Self.links(of: earlier).map { ($0.entry.id, $0) }) { first, _ in first }
    for link in Self.links(of: entries) {
      let entry = link.entry
      let old = stale.removeValue(forKey: entry.id)
      if let old, old.previous == link.previous, old.entry.addedBy == entry.addedBy { continue }
      try sql.run(
        "REPLACE INTO queue_entries VALUES (?, ?, ?, ?, ?)", room.text, Int(entry.id.number),
        entry.track.text, entry.addedBy, link.previous.map { Int($0.number) })
    }
    for id in stale.keys {
      try sql.run(
        "DELETE FROM queue_entries WHERE room = ? AND entry = ?", room.text, Int(id.number))
    }
  }

  private static func links(of entries: [QueueEntry]) -> [Link] {
    zip(entries, [nil] + entries.map(\.id)).map(Link.init)
  }

  /// If the list is broken, the entries that it does not reach go at the end.
  private static func ordered(_ links: [Link]) -> [QueueEntry] {
    var following = Dictionary(links.map { ($0.previous, $0.entry) }) { first, _ in first }
    var entries: [QueueEntry] = []
    while let next = following.removeValue(forKey: entries.last?.id) { entries.append(next) }
    let reached = Set(entries)
    return entries + links.map(\.entry).filter { !reached.contains($0) }
  }
}
