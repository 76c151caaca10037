/// A room's rules for an alarm that rings.
extension Room {
  private static let riseSpan = TimeSpan.seconds(45)
  private static let firstLevel = 0.2

  /// A quiz or audible live sound shows that people are up, and is not interrupted.
  package func allowsAlarm(now: ServerInstant) -> Bool {
    let isLive = live.isOn && activePlayback.timeline.segment(at: now).isPlaying
    return !quiz.isOn && !isLive
  }

  /// Plays `tracks` with a rising volume. What was to come follows them.
  package mutating func ring(_ alarm: Alarm, with tracks: [TrackID], now: ServerInstant) {
    follow(nil, now: now)
    pauseQueue(now: now)
    setVolume(alarm.volume)
    runningFade = Fade(start: now, end: now + Self.riseSpan, from: Self.firstLevel, to: 1)
    sleep = alarm.duration.map { SleepTimer(.after(.seconds($0)), now: now) }
    sleep?.endsAlarm = true
    removeAlarmTracks(now: now)
    // After a restart, the room no longer knows which entries the alarm added.
    let wanted = Set(tracks)
    queueScheduler.removeUpcoming(now: now) { wanted.contains($0.track) }
    let current = queueScheduler.current(now: now)
    let isAdded = queueScheduler.add(tracks, by: nil, after: current, now: now)
    let added = queuePlayback.queue.entries(after: current).prefix(isAdded ? tracks.count : 0)
    alarmEntries = Set(added)
    if let first = added.first {
      _ = submitAsServer(.jump(to: first.id), by: nil, now: now)
    }
    _ = submitAsServer(.play, by: nil, now: now)
  }

  /// What an alarm leaves unplayed would otherwise pile up in front of what people have queued.
  mutating func removeAlarmTracks(now: ServerInstant) {
    let unplayed = exchange(&alarmEntries, with: [])
    queueScheduler.removeUpcoming(now: now, where: unplayed.contains)
  }
}

/// Checks that an alarm's music is really heard.
package struct AlarmWatchdog: Sendable {
  package enum Verdict: Sendable {
    case undecided
    case failed
    /// The music has played, or a person has taken over.
    case done
  }

  private static let maxSilence = TimeSpan.seconds(15)
  private static let watchSpan = TimeSpan.seconds(300)

  private let tracks: Set<TrackID>
  private let began: ServerInstant
  private let lastAction: LastAction?
  private let sleep: SleepTimer?
  private var lastHeard: (track: TrackID, instant: ServerInstant)?

  /// `room` has just begun to ring.
  package init(for tracks: [TrackID], in room: Room, now: ServerInstant) {
    self.tracks = Set(tracks)
    began = now
    lastAction = room.lastAction
    sleep = room.sleep
  }

  /// Call this once a second.
  package mutating func check(_ room: Room, now: ServerInstant) -> Verdict {
    let isUntouched =
      room.lastAction == lastAction && room.sleep == sleep && room.runningFade?.to != 0
    guard isUntouched, room.takeover == nil, now - began < Self.watchSpan else { return .done }
    let here = room.queuePlayback.destination(now: now)
    guard here.isPlaying, let track = here.entry?.track, tracks.contains(track) else {
      // Files and episodes come to an end, and a station should not.
      let hasPlayedOut = lastHeard.map { last in
        last.track.kind != .live && !room.queuePlayback.hasFailed(last.track, now: now)
      }
      return hasPlayedOut == true ? .done : .failed
    }
    if !room.queuePlayback.isSeeking { lastHeard = (track, now) }
    return now - (lastHeard?.instant ?? began) > Self.maxSilence ? .failed : .undecided
  }
}
