import Core
import Crypto
import Posix

/// Rooms and their queues.
struct RoomTables {
  let sql: SQLite

  func load(queueLimit: Int) throws(Failure) -> [SavedRoom] {
    var queues: [String: [QueueEntry]] = [:]
    try sql.each("SELECT room, entry, track FROM queue_entries ORDER BY room, place") { row in
      let (room, entry) = (row.text(), EntryID(UInt32(clamping: row.integer())))
      queues[room, default: []].append(QueueEntry(id: entry, track: TrackID(row.text())))
    }
    var rooms: [SavedRoom] = []
    try sql.each(
      """
      SELECT id, name, is_first, listen_key, dj_key, host_key, levelling, guest_uploads, repeat,
        last_entry, entry, position, timescale, is_playing, is_queue_end FROM rooms
      """
    ) { row in
      let (id, name, isFirst) = (row.text(), row.text(), row.flag())
      let keys = RoomKeys(listener: row.text(), dj: row.text(), host: row.text())
      var options = RoomOptions()
      (options.levelling, options.guestUploads) = (row.flag(), row.flag())
      let mode = RepeatMode(rawValue: row.text()) ?? .off
      var bookmark = Bookmark(
        queue: Queue(
          limit: queueLimit, entries: queues[id] ?? [], lastNumber: UInt32(clamping: row.integer()))
      )
      bookmark.queue.repeatMode = mode
      bookmark.entry = row.optional { EntryID(UInt32(clamping: $0.integer())) }
      let position = row.mediaTime()
      bookmark.position = position.isIndefinite ? .zero : max(position, .zero)
      (bookmark.isPlaying, bookmark.isQueueEnd) = (row.flag(), row.flag())
      var room = SavedRoom(
        id: RoomID(id), name: name, keys: keys, isFirst: isFirst, bookmark: bookmark)
      room.options = options
      rooms.append(room)
    }
    return rooms
  }

  /// `earlier` is the queue that the database has. Only what follows their common start is written.
  func save(_ room: SavedRoom, over earlier: Queue?) throws(Failure) {
    let (id, keys, bookmark, queue) = (room.id.text, room.keys, room.bookmark, room.bookmark.queue)
    try sql.run(
      "REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, room.name,
      room.isFirst, keys.listener, keys.dj, keys.host, room.options.levelling,
      room.options.guestUploads, queue.repeatMode.rawValue, Int(queue.lastNumber),
      bookmark.entry.map { Int($0.number) }, Int(bookmark.position.value),
      Int(bookmark.position.timescale), bookmark.isPlaying, bookmark.isQueueEnd)
    guard queue.revision != earlier?.revision else { return }
    let common = zip(queue.entries, earlier?.entries ?? []).prefix { $0 == $1 }.count
    try sql.run("DELETE FROM queue_entries WHERE room = ? AND place >= ?", id, common)
    for (place, entry) in queue.entries.enumerated().dropFirst(common) {
      try sql.run(
        "INSERT INTO queue_entries VALUES (?, ?, ?, ?)", id, place, Int(entry.id.number),
        entry.track.text)
    }
  }
}

extension Row {
  /// Two columns.
  mutating func mediaTime() -> MediaTime {
    MediaTime(value: Int64(integer()), timescale: Int32(clamping: integer()))
  }
}
