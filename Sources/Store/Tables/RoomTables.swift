import Core
import Crypto
import Posix

/// Rooms, with their requests and histories.
struct RoomTables {
  /// Old plays are deleted this many at a time, so that most plays write only one page.
  private static let playsPerDeletion = 50

  let sql: SQLite
  /// The date at which this run's server time was zero.
  let origin: Int
  /// This run's number in the `PositionsFile`.
  let run: Int

  /// Each room comes with the run that saved it.
  func load(queueLimit: Int) throws(Failure) -> [(room: SavedRoom, run: Int)] {
    let queues = try QueueTable(sql: sql).load()
    let plays = try byRoom(
      "SELECT room, entry, track, author, date, title FROM history ORDER BY room, place"
    ) {
      History.Play(
        entry: $0.queueEntry(), start: .earlierRun(date: $0.integer()),
        title: $0.optional { $0.text() })
    }
    let requests = try byRoom(
      "SELECT room, id, track, author, voters, needs_approval FROM requests"
    ) {
      Request(
        id: RequestID($0.integer()), track: TrackID($0.text()),
        by: $0.senders().first ?? .key(.listener), voters: Set($0.senders()),
        needsApproval: $0.flag())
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
    var rooms: [(room: SavedRoom, run: Int)] = []
    try sql.each(
      """
      SELECT id, name, is_first, expires, listen_key, dj_key, host_key, stream_key, repeat,
        last_entry, entry, position, timescale, is_playing, is_queue_end, run, taken_at,
        line, last_request,
        levelling, guest_uploads, crossfade_ns, volume, autoplay, mode, requests, skip_votes,
        is_locked, speed, queue_guest_uploads, live_delay_ns, input, tv_chat, lights, max_volume,
        leader, sleep FROM rooms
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
      let run = row.integer()
      let takenAt = ServerInstant.origin + TimeSpan(nanoseconds: Int64(row.integer()))
      snapshot.line = DJLine(order: row.senders().compactMap(\.member))
      snapshot.board = RequestBoard(
        requests: requests[id] ?? [], lastNumber: Int(UInt32(clamping: row.integer())))
      snapshot.options = Self.options(&row)
      snapshot.leader = row.optional { RoomID($0.text()) }
      snapshot.sleep = row.optional { sleepTimer(endingAt: $0.integer()) }
      snapshot.history = History(plays: plays[id] ?? [])
      snapshot.episodes = EpisodeMarks(marks: Dictionary(marks[id] ?? []) { first, _ in first })
      var room = SavedRoom(
        id: RoomID(id), keys: keys, isFirst: isFirst, expires: expires, snapshot: snapshot)
      room.takenAt = takenAt
      rooms.append((room, run))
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
      try QueueTable(sql: sql).save(
        snapshot?.bookmark.queue.entries ?? [], over: earlier?.bookmark.queue.entries ?? [], in: id)
    }
    if snapshot?.board.revision != earlier?.board.revision {
      try sql.run("DELETE FROM requests WHERE room = ?", id.text)
      for request in snapshot?.board.requests ?? [] {
        try sql.run(
          "INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?)", id.text, request.id.number,
          request.track.text,
          request.by.text, request.voters.map(\.text).joined(separator: " "), request.needsApproval)
      }
    }
    if snapshot?.episodes.revision != earlier?.episodes.revision {
      try save(snapshot?.episodes.marks ?? [:], over: earlier?.episodes.marks ?? [:], in: id)
    }
    if let history = snapshot?.history {
      let newCount = history.revision - (earlier?.history.revision ?? -history.plays.count)
      for play in history.plays.suffix(max(newCount, 0)) { try append(play, in: id) }
    } else {
      try sql.run("DELETE FROM history WHERE room = ?", id.text)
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
      REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
        ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, room.id.text, snapshot.name, room.isFirst, keys.listener, keys.dj, keys.host,
      options.levelling,
      options.guestUploads, queue.repeatMode.rawValue, Int(queue.lastNumber),
      bookmark.entry.map { Int($0.number) }, Int(bookmark.position.value),
      Int(bookmark.position.timescale), bookmark.isPlaying, bookmark.isQueueEnd,
      Int(options.crossfade.nanoseconds), options.volume, options.autoplay, options.mode.rawValue,
      options.requests, options.skipVotes, options.isLocked,
      snapshot.line.order.map { Sender.member($0).text }.joined(separator: " "),
      snapshot.board.lastNumber,
      room.expires, options.speed.factor, keys.stream, run,
      Int(room.takenAt.sinceOrigin.nanoseconds),
      options.queueGuestUploads, Int(options.liveDelay.nanoseconds), options.input, options.tvChat,
      options.lights, options.maxVolume, snapshot.leader?.text, snapshot.sleep.map(endDate))
  }

  private func endDate(of sleep: SleepTimer) -> Int {
    sleep.waitsForTrack ? 0 : origin + Int(sleep.end?.seconds ?? 0)
  }

  private func sleepTimer(endingAt date: Int) -> SleepTimer {
    let left = min(max(date &- origin, 0), SleepTimer.maxSeconds)
    return SleepTimer(date == 0 ? .endOfTrack : .after(.seconds(left)), now: .origin)
  }

  private func append(_ play: History.Play, in room: RoomID) throws(Failure) {
    let place =
      try sql.first("SELECT max(place) + 1 FROM history WHERE room = ?", room.text) {
        $0.integer()
      } ?? 0
    let date =
      switch play.start {
      case .thisRun(let instant): origin + Int(instant.seconds)
      case .earlierRun(let date): date
      }
    try sql.run(
      "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", room.text, place,
      Int(play.entry.id.number),
      play.entry.track.text, play.entry.addedBy, date, play.title)
    guard place.isMultiple(of: Self.playsPerDeletion) else { return }
    try sql.run(
      "DELETE FROM history WHERE room = ? AND place <= ?", room.text, place - History.playsKept)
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
    options.queueGuestUploads = row.flag()
    let liveDelay = TimeSpan(nanoseconds: Int64(row.integer()))
    if RoomOptions.liveDelays.contains(liveDelay.seconds) { options.liveDelay = liveDelay }
    options.input = row.optional { $0.text() }
    options.tvChat = row.flag()
    options.lights = row.flag()
    options.maxVolume = row.real()
    return options
  }
}
