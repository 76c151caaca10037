/// A room's rules for live sound.
extension Room {
  /// Checks that the caller may put a source on the air now.
  package func checkGoingLive(by caller: Caller, now: ServerInstant) throws(Refusal) {
    try caller.require(.dj, to: "go live")
    try caller.requireUnmuted()
    try quiz.checkIdle()
    try checkNotFollowing()
    try playbackRights(now: now).check(.play, from: caller)
  }

  /// Takes the room over, unless a quiz or a group has. The caller's rights must have been checked.
  package mutating func startLive(_ item: TrackID, by author: Author?, now: ServerInstant) {
    if !quiz.isOn, following == nil {
      live.start(item, by: author, over: &queueScheduler, now: now)
    }
  }

  /// Whether the queue's current entry has not been played to its end.
  package func hasUnfinishedEntry(now: ServerInstant) -> Bool {
    !queuePlayback.destination(now: now).isQueueEnd
  }

  package mutating func endLive(_ item: TrackID) {
    if live.entry?.track == item { live.end() }
  }

  /// Enters what a live item is playing in the history.
  package mutating func noteLiveTitle(_ title: String, now: ServerInstant) {
    let here = visiblePlayback.destination(now: now)
    guard let entry = here.entry, here.isPlaying, !visiblePlayback.isSeeking else { return }
    let revision = queueScheduler.history.revision
    queueScheduler.history.note(entry, title: title, now: now)
    if queueScheduler.history.revision != revision {
      queueScheduler.effects.append(.broadcastState)
    }
  }

  mutating func handleLive(_ intent: LiveIntent, from caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try caller.require(.dj, to: "choose what is live")
    let owner = live.entry?.addedBy?.sender
    if owner != caller.sender { try playbackRights(now: now).check(.play, from: caller) }
    switch intent {
    case .playInput(let name):
      // Only an input has no owner.
      if name != options.input, owner == nil { live.end() }
      options.input = name
      if name != nil { live.dismissed = nil }
    case .end:
      // All DJs share the DJs' key.
      let isOwn = [nil, caller.sender, .key(.dj)].contains(owner)
      if !isOwn { try caller.require(.host, to: "end another DJ's set") }
      live.end()
    }
    queueScheduler.effects.append(.broadcastState)
  }

  mutating func handleLivePlayback(
    _ intent: Intent, ticket: Ticket?, from caller: Caller, now: ServerInstant
  )
    throws(Refusal) -> Outcome
  {
    try playbackRights(now: now).check(intent, from: caller)
    let isPlaying = activePlayback.destination(now: now).isPlaying
    let outcome = try live.submit(intent, ticket: ticket, now: now)
    if let kind = LastAction.Kind(intent, current: nil), intent != (isPlaying ? .play : .pause) {
      recordAction(kind, by: caller.sender)
    }
    return outcome
  }

  /// Moves a room that plays a live item by as much as its live delay has changed.
  mutating func applyLiveDelay(after old: TimeSpan, now: ServerInstant) {
    let here = visiblePlayback.destination(now: now)
    guard let item = here.entry?.track, let window = liveWindows[item], here.isPlaying else {
      return
    }
    let shift = MediaTime(old - options.liveDelay)
    liveWindows[item]?.live = window.live + shift
    if live.isOn {
      _ = try? live.submit(.seekBy(shift), ticket: nil, now: now)
    } else {
      _ = try? queueScheduler.submit(.seekBy(shift), by: nil, ticket: nil, now: now)
    }
  }
}
