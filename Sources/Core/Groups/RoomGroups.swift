/// A room's time as a follower. Its queue is set aside, paused.
struct Following: Sendable {
  var leader: RoomID
  var takeover: Takeover
  /// What stops the room's own audio.
  var effects: [RoomEffect]
}

/// A room's rules for following another, and for handing its music to another.
extension Room {
  /// The room whose sound this one plays.
  package var leader: RoomID? { following?.leader }

  /// Checks that the room may be made to play something else, which ends any live sound.
  package func checkInterruption() throws(Refusal) { try quiz.checkIdle() }

  /// With nil, the room's own queue comes back, paused.
  package mutating func follow(_ new: RoomID?, now: ServerInstant) {
    guard new != leader else { return }
    defer { queueScheduler.effects.append(.broadcastState) }
    guard let new else { return stopFollowing(now: now) }
    following?.leader = new
    guard following == nil else { return }
    pauseQueue(now: now)
    var takeover = Takeover(from: &queueScheduler, now: now)
    let stop = takeover.playback.change(to: Bookmark(queue: Queue(limit: 0)), now: now)
    following = Following(
      leader: new, takeover: takeover, effects: exchange(&queueScheduler.effects, with: []) + stop)
  }

  /// The queue and the place in it, for another room to go on with.
  package func musicToMove(now: ServerInstant) throws(Refusal) -> Bookmark {
    try quiz.checkIdle()
    try live.checkIdle()
    try checkNotFollowing()
    var music = queuePlayback.bookmark(now: now)
    guard music.entry != nil else { throw Refusal(.emptyQueue, "This room has no music to move.") }
    // The sound stops here, and starts there, one splice lead from now.
    if music.isPlaying, !queuePlayback.isSeeking {
      music.position = music.position + MediaTime(spliceLead)
    }
    return music
  }

  /// Plays another room's music, under that room's sleep timer. What was to come here follows it.
  package mutating func receive(
    _ music: Bookmark, sleep timer: SleepTimer?, from sender: Sender, now: ServerInstant
  ) throws(Refusal) {
    try checkInterruption()
    let merged = try queuePlayback.bookmark(now: now).replaced(by: music, addedBy: .sender(sender))
    stopFollowing(now: now)
    pauseQueue(now: now)
    queueScheduler.effects += queueScheduler.playback.change(to: merged, now: now)
    if let track = queueScheduler.current(now: now)?.track, track.capabilities.resumes {
      queueScheduler.episodes.set(track, position: merged.position)
    }
    undoHistory = UndoHistory()
    sleep = timer ?? sleep
    guard music.isPlaying else { return }
    _ = try? queueScheduler.submit(.play, by: nil, ticket: nil, now: now)
    recordAction(.play, by: sender)
  }

  /// Empties the queue, but for autoplay's filler, once another room has taken it.
  package mutating func giveUpMusic(for sender: Sender, now: ServerInstant) {
    pauseQueue(now: now)
    let upcoming = queuePlayback.queue.entries(after: queueScheduler.current(now: now))
    let kept = Set(upcoming.filter(\.isFiller))
    queueScheduler.effects += queueScheduler.playback.edit(now: now) { order, heard in
      order.removeAll(stillHeard: heard) { !kept.contains($0) }
    }
    undoHistory = UndoHistory()
    sleep = nil
    recordAction(.pause, by: sender)
  }

  /// Checks that the intent would be accepted once the room has left its group.
  package func checkAlone(_ intent: RoomIntent, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    var alone = self
    alone.follow(nil, now: now)
    let outcome = alone.submit(intent, id: nil, from: caller, now: now)
    if case .refused(let refusal) = outcome { throw refusal }
  }

  func checkNotFollowing() throws(Refusal) {
    guard following != nil else { return }
    throw Refusal(.grouped, "This room plays along with another, which controls the music.")
  }

  /// Passes on the effects of joining a group. It runs after every event.
  mutating func reconcileFollowing() {
    guard let current = following else { return }
    current.takeover.silence(&queueScheduler)
    queueScheduler.effects += current.effects
    following?.effects = []
  }

  /// Ends any live sound, and pauses the queue.
  mutating func pauseQueue(now: ServerInstant) {
    live.end()
    live.reconcile(&queueScheduler, now: now)
    _ = try? queueScheduler.submit(.pause, by: nil, ticket: nil, now: now)
  }

  private mutating func stopFollowing(now: ServerInstant) {
    guard let takeover = following?.takeover else { return }
    pauseQueue(now: now)
    reconcileFollowing()
    following = nil
    takeover.end(in: &queueScheduler, now: now)
  }
}
