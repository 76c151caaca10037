/// Fades a room out and then pauses it.
package struct SleepTimer: Equatable, Sendable {
  /// When a room is to fall silent.
  package enum Request: Equatable, Sendable {
    case after(TimeSpan)
    case endOfTrack
  }

  package static let maxSeconds = 86_400
  /// The fade at a track's end is short, so that an episode's last words are heard.
  private static let fadeSpans = (timed: TimeSpan.seconds(30), endOfTrack: TimeSpan.seconds(3))

  package let waitsForTrack: Bool
  /// When the sound stops. A track's end is known only some seconds ahead.
  package internal(set) var end: ServerInstant?
  /// An alarm set it, and no person.
  var endsAlarm = false
  private let began: ServerInstant

  package init(_ request: Request, now: ServerInstant) {
    began = now
    waitsForTrack = request == .endOfTrack
    if case .after(let span) = request { end = now + span }
  }

  var fade: Fade? {
    let span = waitsForTrack ? Self.fadeSpans.endOfTrack : Self.fadeSpans.timed
    return end.map { Fade(start: max($0 - span, began), end: $0, from: 1, to: 0) }
  }
}

/// A room's rules for its sleep timer.
extension Room {
  /// A fade is kept this long after its end, until the pause has surely been heard.
  private static let fadeHold = TimeSpan.seconds(1)

  /// The fade that is under way, or else the next.
  package var fade: Fade? { runningFade ?? sleep?.fade }

  /// When to pause, so that the sound stops at the timer's end.
  var sleepDeadline: ServerInstant? { sleep?.end.map { $0 - spliceLead } }

  /// With nil, cancels the timer.
  mutating func setSleep(_ request: SleepTimer.Request?, for caller: Caller, now: ServerInstant)
    throws(Refusal)
  {
    try playbackRights(now: now).check(.pause, from: caller)
    try quiz.checkIdle()
    if request == .endOfTrack, heardTimeline.segment(at: now).entry?.track.kind == .live {
      throw Refusal(.liveInProgress, "Live sound has no end to wait for. Choose a time instead.")
    }
    sleep = request.map { SleepTimer($0, now: now) }
    if runningFade?.to == 1, request != nil { runningFade = nil }
    queueScheduler.effects.append(.broadcastState)
  }

  /// Runs after every event, as any event may move a track's end. A follower leaves its group, which
  /// plays on.
  mutating func reconcileSleep(now: ServerInstant) {
    guard let before = sleep else { return }
    defer { if sleep != before { queueScheduler.effects.append(.broadcastState) } }
    if quiz.isOn || (before.endsAlarm && following != nil) { sleep = nil }
    if before.waitsForTrack, !isSleepDue(now: now) {
      let trackEnd = heardTimeline.nextJoin
      sleep?.end = trackEnd
    }
    guard isSleepDue(now: now) else { return }
    runningFade = sleep.take()?.fade
    if following != nil {
      follow(nil, now: now)
    } else if live.isOn {
      _ = try? live.submit(.pause, ticket: nil, now: now)
    } else {
      pauseQueue(now: now)
      if before.endsAlarm { removeAlarmTracks(now: now) }
    }
  }

  mutating func expireFade(now: ServerInstant) {
    guard let fade = runningFade, now > fade.end + Self.fadeHold else { return }
    runningFade = nil
    queueScheduler.effects.append(.broadcastState)
  }

  private var heardTimeline: Timeline { leaderTimeline ?? activePlayback.timeline }

  private func isSleepDue(now: ServerInstant) -> Bool { sleepDeadline.map { $0 <= now } ?? false }
}
