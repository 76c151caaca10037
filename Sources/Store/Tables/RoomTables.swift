import Core
import Crypto
import Posix

/// Rooms, with their queues, requests and histories.
struct RoomTables {
  let sql: SQLite
  /// The date at which this run's server time was zero.
  let origin: Int

  func load(queueLimit: Int) throws(Failure) -> [SavedRoom] {
    let queues = try byRoom(
      "SELECT room, entry, track, author FROM queue_entries ORDER BY room, place"
    ) {
      $0.queueEntry()
    }
    let plays = try byRoom(
      "SELECT room, entry, track, author, date FROM history ORDER BY room, place"
    ) {
      History.Play(entry: $0.queueEntry(), instant: $0.instant(origin: origin))
    }
    let requests = try byRoom("SELECT room, id, track, author, voters FROM requests") {
      Request(
        id: RequestID($0.integer()), track: TrackID($0.text()),
        by: $0.senders().first ?? .key(.listener), voters: Set($0.senders()))
    }
    let marks = try byRoom(
      "SELECT room, episode, position, timescale, is_played, serial FROM episode_marks"
    ) { row in
      let episode = TrackID(row.text())
      var mark = EpisodeMarks.Mark()
      mark.position = row.position()
      mark.isPlayed = row.flag()
      mark.serial = row.integer()
      return (episode, mark)
    }
    var rooms: [SavedRoom] = []
    try sql.each(
      """
      SELECT id, name, is_first, expires, listen_key, dj_key, host_key, stream_key, repeat,
        last_entry, entry, position, timescale, is_playing, is_queue_end, line, last_request,
        levelling, guest_uploads, crossfade_ns, volume, autoplay, mode, requests, skip_votes,
        is_locked, speed FROM rooms
      """
    ) { row in
      let id = row.text()
      let name = row.text()
      let isFirst = row.flag()
      let expires = row.optional { $0.integer() }
      let keys = RoomKeys(
        listener: row.text(), dj: row.text(), host: row.text(), stream: row.text())
      var snapshot = RoomSnapshot(
        name: name, bookmark: Self.bookmark(&row, entries: queues[id] ?? [], limit: queueLimit))
      snapshot.line = DJLine(order: row.senders().compactMap(\.member))
      snapshot.board = RequestBoard(
        requests: requests[id] ?? [], lastNumber: Int(UInt32(clamping: row.integer())))
      snapshot.options = Self.options(&row)
      snapshot.history = History(plays: plays[id] ?? [])
      snapshot.episodes = EpisodeMarks(marks: Dictionary(marks[id] ?? []) { first, _ in first })
      rooms.append(
        SavedRoom(
          id: RoomID(id), keys: keys, isFirst: isFirst, expires: expires, snapshot: snapshot))
    }
    return rooms
  }

  /// Saves or deletes a room. `earlier` is what the database has, so that unchanged lists are not
  /// rewritten.
  func save(_ room: SavedRoom?, as id: RoomID, over earlier: RoomSnapshot?) throws(Failure) {
    let snapshot = room?.snapshot
    if let room {
      try saveRow(room)
    } else {
      try sql.run("DELETE FROM rooms WHERE id = ?", id.text)
    }
    if snapshot?.bookmark.queue.revision != earlier?.bookmark.queue.revision {
      try save(
        snapshot?.bookmark.queue.entries ?? [], over: earlier?.bookmark.queue.entries ?? [], in: id)
    }
    if snapshot?.board.revision != earlier?.board.revision {
      try sql.run("DELETE FROM requests WHERE room = ?", id.text)
      for request in snapshot?.board.requests ?? [] {
        try sql.run(
          "INSERT INTO requests VALUES (?, ?, ?, ?, ?)", id.text, request.id.number,
          request.track.text,
          request.by.text, request.voters.map(\.text).joined(separator: " "))
      }
    }
    if snapshot?.episodes.revision != earlier?.episodes.revision {
      try save(snapshot?.episodes.marks ?? [:], over: earlier?.episodes.marks ?? [:], in: id)
    }
    if snapshot?.history.revision != earlier?.history.revision {
      try sql.run("DELETE FROM history WHERE room = ?", id.text)
      for (place, play) in (snapshot?.history.plays ?? []).enumerated() {
        try sql.run(
          "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", id.text, place,
          Int(play.entry.id.number),
          play.entry.track.text, play.entry.addedBy, origin + Int(play.instant.seconds))
      }
    }
  }

  private func saveRow(_ room: SavedRoom) throws(Failure) {
    let keys = room.keys
    let snapshot = room.snapshot
    let options = snapshot.options
    let bookmark = snapshot.bookmark
    let queue = snapshot.bookmark.queue
    try sql.run(
      """
      REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, room.id.text, snapshot.name, room.isFirst, keys.listener, keys.dj, keys.host,
      options.levelling,
      options.guestUploads, queue.repeatMode.rawValue, Int(queue.lastNumber),
      bookmark.entry.map { Int($0.number) }, Int(bookmark.position.value),
      Int(bookmark.position.timescale), bookmark.isPlaying, bookmark.isQueueEnd,
      Int(options.crossfade.nanoseconds), options.volume, options.autoplay, options.mode.rawValue,
      options.requests, options.skipVotes, options.isLocked,
      snapshot.line.order.map { Sender.member($0).text }.joined(separator: " "),
      snapshot.board.lastNumber,
      room.expires, options.speed.factor, keys.stream)
  }

  /// Writes only the entries after the prefix that the two lists share.
  private func save(_ entries: [QueueEntry], over earlier: [QueueEntry], in room: RoomID)
    throws(Failure)
  {
    let common = zip(entries, earlier).prefix { $0 == $1 && $0.addedBy == $1.addedBy }.count
    try sql.run("DELETE FROM queue_entries WHERE room = ? AND place >= ?", room.text, common)
    for (place, entry) in entries.enumerated().dropFirst(common) {
      try sql.run(
        "INSERT INTO queue_entries VALUES (?, ?, ?, ?, ?)", room.text, place, Int(entry.id.number),
        entry.track.text, entry.addedBy)
    }
  }

  private func save(
    _ marks: [TrackID: EpisodeMarks.Mark], over earlier: [TrackID: EpisodeMarks.Mark],
    in room: RoomID
  ) throws(Failure) {
    for episode in earlier.keys where marks[episode] == nil {
      try sql.run(
        "DELETE FROM episode_marks WHERE room = ? AND episode = ?", room.text, episode.text)
    }
    for (episode, mark) in marks where mark != earlier[episode] {
      try sql.run(
        "REPLACE INTO episode_marks VALUES (?, ?, ?, ?, ?, ?)", room.text, episode.text,
        Int(mark.position.value),
        Int(mark.position.timescale), mark.isPlayed, mark.serial)
    }
  }

  /// Runs a query and groups its rows by the first column, which is the room.
  private func byRoom<Item>(_ query: StaticString, read: (inout Row) -> Item) throws(Failure)
    -> [String: [Item]]
  {
    var items: [String: [Item]] = [:]
    try sql.each(query) { row in
      let room = row.text()
      items[room, default: []].append(read(&row))
    }
    return items
  }

  private static func bookmark(_ row: inout Row, entries: [QueueEntry], limit: Int) -> Bookmark {
    let mode = RepeatMode(rawValue: row.text()) ?? .off
    var bookmark = Bookmark(
      queue: Queue(limit: limit, entries: entries, lastNumber: UInt32(clamping: row.integer())))
    bookmark.queue.repeatMode = mode
    bookmark.entry = row.optional { EntryID(UInt32(clamping: $0.integer())) }
    bookmark.position = row.position()
    bookmark.isPlaying = row.flag()
    bookmark.isQueueEnd = row.flag()
    return bookmark
  }

  private static func options(_ row: inout Row) -> RoomOptions {
    var options = RoomOptions()
    options.levelling = row.flag()
    options.guestUploads = row.flag()
    options.crossfade = TimeSpan(nanoseconds: Int64(row.integer()))
    options.volume = row.real()
    options.autoplay = row.flag()
    options.mode = ControlMode(rawValue: row.text()) ?? .djs
    options.requests = row.flag()
    options.skipVotes = row.flag()
    options.isLocked = row.flag()
    options.speed = Rate.speed(row.real()) ?? .normal
    return options
  }
}
