/// A position in a queue entry for the decoder to seek to.
package struct Cue: Equatable, Sendable {
  /// What a cue in a live item is for, which decides how its position is fitted to the `LiveWindow`.
  enum Purpose { case enter, seek, resume }

  package let entry: QueueEntry
  package var position: MediaTime
  /// Set for a seamless splice: the instant at which the timeline already has this position.
  var anchor: ServerInstant?
  /// Nil once the position is final.
  var purpose: Purpose?
}

/// Coalesces seeks, by the technique known as chasing. There is one target and at most one seek in
/// progress. A new target replaces the old one, so nothing is queued.
///
/// To commit a finished seek is to make it heard, by splicing it into the timeline.
struct Chase: Sendable {
  /// What the chase asks the playhead to do next.
  enum Step: Equatable {
    case prepare(TrackID)
    case goQuiet
    case seek(Cue)
  }

  /// During an endless burst of seeks, one is still committed this often.
  static let maxTimeWithoutCommit = TimeSpan.milliseconds(250)
  /// The old audio stops when a track keeps the room waiting this long.
  static let maxAudibleWait = TimeSpan.milliseconds(500)
  /// A decoder seek takes about a millisecond, too short to coalesce anything, while a commit costs
  /// a message to every listener. So the chase waits this long after reaching its target.
  static let restAfterCommit = TimeSpan.milliseconds(60)

  /// How often to retry a target that has stalled.
  static let stallInterval = TimeSpan.milliseconds(100)

  var liveWindows: [TrackID: LiveWindow] = [:]
  private(set) var target: Cue?
  private var seeking: Cue?
  private var ready: (track: TrackID, duration: MediaTime)?
  private var preparing: TrackID?
  private var chasingSince = ServerInstant.origin
  private var restsUntil = ServerInstant.origin
  private var waitingSince: ServerInstant?
  /// The track's source has nothing at the target yet: its download is behind, or its drive is away.
  private(set) var isStalled = false
  private(set) var hasGoneQuiet = false

  /// The target's track is not ready.
  var isWaiting: Bool { waitingSince != nil }

  /// When `advance` next has something to do, if no other event comes first.
  var deadline: ServerInstant? {
    let maySeek = target != nil && seeking == nil && preparing == nil && (!isWaiting || isStalled)
    return [quietAt, maySeek ? restsUntil : nil].compactMap(\.self).min()
  }

  private var quietAt: ServerInstant? {
    hasGoneQuiet ? nil : waitingSince.map { $0 + Self.maxAudibleWait }
  }

  mutating func aim(at cue: Cue, now: ServerInstant) {
    if target == nil { chasingSince = now }
    if cue.entry != target?.entry { isStalled = false }
    target = cue
  }

  /// Keeps the target, and tries it again after `stallInterval`.
  mutating func stall(now: ServerInstant) {
    guard target != nil else { return }
    isStalled = true
    waitingSince = waitingSince ?? now
    restsUntil = now + Self.stallInterval
  }

  /// Ends a seek that found nothing there yet. Returns whether that seek was in the target's entry.
  mutating func seekPending() -> Bool {
    let sought = seeking.take()
    return sought?.entry == target?.entry
  }

  mutating func abandon() {
    isStalled = false
    target = nil
    preparing = nil
    waitingSince = nil
    hasGoneQuiet = false
  }

  mutating func trackBecameReady(_ track: TrackID, duration: MediaTime) {
    if preparing == track || ready?.track == track { ready = (track, duration) }
  }

  /// Ends the seek in progress. Returns the cue to commit, if any.
  mutating func seekFinished(now: ServerInstant) -> Cue? {
    guard let reached = seeking else { return nil }
    seeking = nil
    isStalled = false
    guard let target else { return nil }
    if reached == target {
      abandon()
      restsUntil = now + Self.restAfterCommit
      return reached
    }
    let isOverdue = now - chasingSince >= Self.maxTimeWithoutCommit
    guard isOverdue, !hasGoneQuiet, reached.anchor == nil, target.anchor == nil else { return nil }
    chasingSince = now
    return reached
  }

  /// Ends the seek in progress. Returns the track in which it failed.
  mutating func seekFailed() -> TrackID? {
    defer {
      seeking = nil
      isStalled = false
    }
    if ready?.track == seeking?.entry.track { ready = nil }
    return seeking?.entry.track
  }

  mutating func preparationFailed(_ track: TrackID) {
    if preparing == track { preparing = nil }
  }

  /// The steps that can be taken towards the target now. Call this after every event.
  mutating func advance(now: ServerInstant) -> [Step] {
    guard var cue = target else { return [] }
    guard let ready, ready.track == cue.entry.track else { return wait(for: cue, now: now) }
    preparing = nil
    if !isStalled {
      waitingSince = nil
      hasGoneQuiet = false
    }
    cue.position = min(cue.position, ready.duration)
    target = cue
    guard seeking == nil, now >= restsUntil else { return goQuietIfDue(now: now) }
    if cue.purpose != nil {
      guard let position = liveWindows[cue.entry.track]?.position(for: cue) else {
        stall(now: now)
        return goQuietIfDue(now: now)
      }
      cue = Cue(entry: cue.entry, position: position)
      target = cue
    }
    seeking = cue
    return goQuietIfDue(now: now) + [.seek(cue)]
  }

  private mutating func wait(for cue: Cue, now: ServerInstant) -> [Step] {
    var steps: [Step] = []
    if preparing != cue.entry.track {
      preparing = cue.entry.track
      steps.append(.prepare(cue.entry.track))
    }
    // Nobody waits for a seamless splice: the old audio is right until the track ends.
    waitingSince = cue.anchor == nil ? waitingSince ?? now : nil
    return steps + goQuietIfDue(now: now)
  }

  private mutating func goQuietIfDue(now: ServerInstant) -> [Step] {
    guard let quietAt, now >= quietAt else { return [] }
    hasGoneQuiet = true
    return [.goQuiet]
  }
}
