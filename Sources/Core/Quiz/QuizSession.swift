/// Runs a room's quiz games: takes over the room's playback, plays the clips, and hands it back.
package struct QuizSession: Sendable {
  /// A clip is announced this far ahead, so that the slowest link hears it from its first sample.
  private static let countIn = TimeSpan.seconds(2)
  /// Results are taken down after this long without a change.
  private static let resultsTimeout = TimeSpan.seconds(10 * 60)
  /// A game is abandoned after this long without a change.
  private static let idleTimeout = TimeSpan.seconds(30 * 60)

  /// The current game. A finished game stays for a while, to show its results.
  package private(set) var game: Quiz?
  /// Counts the games since the server started.
  package private(set) var serial = 0
  /// Rises with each change that the room is told of.
  package private(set) var revision = 0
  /// Set while a game is on.
  private(set) var takeover: Takeover?
  /// While a game is on, the copy of its playback that members may see.
  private(set) var redacted: Playback?

  private var clipTrack: TrackID?
  private var effects: [RoomEffect] = []
  /// The `version` that members were last told of.
  private var broadcastVersion: [Int] = []
  private var lastChange = ServerInstant.origin
  private var random: SeededRandom
  private let playerLimit: Int

  init(limits: Limits, seed: UInt64) {
    playerLimit = 2 * limits.listenersPerRoom
    random = SeededRandom(seed: ~seed)
    broadcastVersion = version
  }

  package var isOn: Bool { takeover != nil }

  package func checkStart(by caller: Caller) throws(Refusal) {
    try caller.require(.host, to: "run a quiz")
    try checkIdle()
  }

  func checkIdle() throws(Refusal) {
    if isOn { throw Refusal(.quizInProgress, "A quiz is on. Wait for its end, or stop it.") }
  }

  mutating func submit(
    _ intent: QuizIntent, from caller: Caller, roster: Roster,
    in queueScheduler: inout QueueScheduler,
    now: ServerInstant
  ) throws(Refusal) -> Outcome {
    switch intent {
    case .answer, .joinTeam: break
    default: try caller.require(.host, to: "run a quiz")
    }
    let noQuiz = Refusal(.noQuiz, "No quiz is on.")
    switch intent {
    case .start(let settings, let questions):
      try checkIdle()
      guard !questions.isEmpty else { throw Refusal(.tooFewTracks, "There is nothing to ask.") }
      let earlier = game
      game = Quiz(settings, questions: questions, playerLimit: playerLimit, seed: random.next())
      if let earlier { game?.keepTeams(of: earlier) }
      serial += 1
      game?.updateLobby(players: roster.players)
    case .joinTeam(let team):
      let player = try caller.device(to: "join a team")
      guard game != nil else { throw noQuiz }
      try game?.join(team: team, player)
    case .reveal(let from):
      let outcome = try game?.revealEarly(from: from, now: now)
      guard let outcome else { throw noQuiz }
      return outcome
    case .answer(let answer):
      let player = try caller.device(to: "answer")
      guard game != nil else { throw noQuiz }
      try game?.answer(answer, from: player, now: now)
    case .next(let from):
      game?.updateLobby(players: roster.players)
      let outcome = try game?.next(from: from)
      guard let outcome else { throw noQuiz }
      guard outcome == .applied else { return outcome }
    case .stop:
      guard game != nil else { return .superseded }
      game = nil
    }
    if game?.track != nil, takeover == nil {
      takeover = Takeover(from: &queueScheduler, now: now)
      redacted = takeover?.playback
    }
    return .applied
  }

  mutating func setPaused(_ pauses: Bool, by caller: Caller, now: ServerInstant) throws(Refusal) {
    try caller.require(.host, to: "pause or resume a quiz")
    guard pauses != game?.isPaused else { return }
    if pauses {
      game?.pause(at: now + (takeover?.playback.lead ?? .zero))
    } else {
      game?.resume(now: now)
    }
    submitToPlayback(pauses ? .pause : .play, now: now)
  }

  package mutating func clipFound(in track: TrackID, at position: MediaTime, now: ServerInstant) {
    guard track == clipTrack, game?.phase == .preparing,
      takeover?.playback.queue.entries.isEmpty == true
    else { return }
    var clip = Bookmark(queue: Queue(limit: 1))
    clip.queue.insert([track], by: nil, at: 0)
    // A short song repeats, as its end would give its length away.
    clip.queue.repeatMode = .one
    clip.entry = clip.queue.entries[0].id
    clip.position = position
    effects += takeover?.playback.change(to: clip, now: now) ?? []
    if game?.isPaused == false { submitToPlayback(.play, now: now) }
  }

  mutating func handle(_ event: PlaybackEvent, roster: Roster, now: ServerInstant) {
    guard let lead = takeover?.playback.lead else { return }
    if event == .seekFinished, game?.phase != .revealed { setLead(Self.countIn) }
    let caused = takeover?.playback.handle(event, now: now) ?? []
    setLead(lead)
    effects += caused
    for effect in caused {
      switch effect {
      case .audio(.start(let splice)): game?.clipStarted(at: splice.start, players: roster.players)
      case .announceSkipped(let track, let reason) where track == game?.track:
        effects.append(.logSkipped(track, reason: reason))
        game?.clipFailed()
      default: break
      }
    }
    game?.advance(now: now)
  }

  /// Does the session's periodic work. Call this once a second.
  mutating func tick(roster: Roster, now: ServerInstant) {
    game?.updateLobby(players: roster.players)
    game?.dropAbsentPlayers(now: now, isHere: roster.isPlayer)
    if now - lastChange > (game?.phase == .finished ? Self.resultsTimeout : Self.idleTimeout) {
      game = nil
    }
  }

  mutating func setLead(_ lead: TimeSpan) { takeover?.playback.lead = lead }

  package mutating func noteRoundTrip(_ roundTrip: TimeSpan) { game?.noteRoundTrip(roundTrip) }

  package mutating func playerReturned(_ player: MemberID, now: ServerInstant) {
    game?.playerReturned(player, now: now)
  }

  mutating func removePlayer(_ player: MemberID) { game?.removePlayer(player) }

  var hasEffects: Bool { !effects.isEmpty || broadcastVersion != version }

  /// Brings the playback into line with the game, and passes the effects on to the room. It runs
  /// after every event.
  mutating func reconcile(_ queueScheduler: inout QueueScheduler, now: ServerInstant) {
    guard isOn || hasEffects else { return }
    takeover?.silence(&queueScheduler)
    if let track = game?.track, track != clipTrack {
      requestClip(track, now: now)
    } else if game?.track == nil, let ending = takeover.take() {
      redacted = nil
      clipTrack = nil
      if let badges = game?.awardBadges() { effects.append(.awardBadges(badges)) }
      // The quiz's effects go first, as the queue's own must override them.
      queueScheduler.effects += takeSharedEffects()
      ending.end(in: &queueScheduler, now: now)
    }
    queueScheduler.effects += takeSharedEffects()
    guard version != broadcastVersion else { return }
    broadcastVersion = version
    redacted = takeover?.playback.redacted
    revision = revision + 1
    lastChange = now
    queueScheduler.effects.append(.broadcastState)
  }

  /// The state is broadcast only when this changes, so that not even the timing of broadcasts tells
  /// where a song ends.
  private var version: [Int] {
    [serial, game?.revision ?? -1, Int(takeover?.playback.timeline.splice.epoch ?? 0)]
  }

  /// Returns and clears the effects, without those that could tell members what the clip is.
  private mutating func takeSharedEffects() -> [RoomEffect] {
    exchange(&effects, with: []).filter {
      switch $0 {
      case .audio, .answer, .findClip, .measureRoundTrips, .logSkipped, .awardBadges, .countPlay:
        true
      case .broadcastState, .announceSkipped, .announceRequest: false
      }
    }
  }

  private mutating func requestClip(_ track: TrackID, now: ServerInstant) {
    clipTrack = track
    effects += takeover?.playback.change(to: Bookmark(queue: Queue(limit: 0)), now: now) ?? []
    effects += [.measureRoundTrips, .findClip(track, lasting: game?.settings.time ?? .zero)]
  }

  private mutating func submitToPlayback(_ intent: Intent, now: ServerInstant) {
    effects += takeover?.playback.submit(intent, ticket: nil, now: now).effects ?? []
  }
}
