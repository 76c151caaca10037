/// Stages a room's games: borrows its playhead, plays the clips, and hands it back.
package struct QuizSession: Sendable {
  /// A clip is announced this far ahead, so that the slowest link hears it from its first sample.
  private static let countIn = TimeSpan.seconds(2)
  /// With nothing happening for this long, results are taken down and a game is given up.
  private static let resultsSpan = TimeSpan.seconds(10 * 60)
  private static let patience = TimeSpan.seconds(30 * 60)

  /// It stays for a while after its end, as the results.
  package private(set) var game: Quiz?
  /// Counts the games since the server started.
  package private(set) var serial = 0
  /// Rises with each change that the room is told of.
  package private(set) var revision = 0
  /// While a game is on: what is heard, and what people may see of that.
  private(set) var stage: (playback: Playback, disguise: Playback)?
  /// The room was playing when it was interrupted.
  private(set) var owesPlay = false

  private var cued: TrackID?
  private var effects: [RoomEffect] = []
  private var shown: [Int] = []
  private var lastChange = ServerInstant.origin
  private var random: SeededRandom
  private let playerLimit: Int

  init(limits: Limits, seed: UInt64) {
    (playerLimit, random) = (2 * limits.listenersPerRoom, SeededRandom(seed: ~seed))
    shown = stamp
  }

  package var isOn: Bool { stage != nil }

  package func checkStart(by caller: Caller) throws(Refusal) {
    try caller.require(.host, to: "run a quiz")
    try checkIdle()
  }

  func checkIdle() throws(Refusal) {
    if isOn { throw Refusal(.quizInProgress, "A quiz is on. Wait for its end, or stop it.") }
  }

  mutating func submit(
    _ intent: QuizIntent, from caller: Caller, in queueScheduler: inout QueueScheduler, now: ServerInstant
  ) throws(Refusal) -> Outcome {
    if case .answer = intent {} else { try caller.require(.host, to: "run a quiz") }
    let none = Refusal(.noQuiz, "No quiz is on.")
    switch intent {
    case .start(let settings, let questions):
      try checkIdle()
      guard !questions.isEmpty else { throw Refusal(.tooFewTracks, "There is nothing to ask.") }
      game = Quiz(settings, questions: questions, playerLimit: playerLimit, seed: random.next())
      serial += 1
      stage = (queueScheduler.playback, queueScheduler.playback)
      owesPlay = queueScheduler.setAside(now: now)
    case .answer(let answer):
      let player = try caller.device(to: "answer")
      guard try game?.answer(answer, from: player, now: now) != nil else { throw none }
    case .next(let from):
      guard let outcome = try game?.next(from: from) else { throw none }
      return outcome
    case .stop:
      guard game.take() != nil else { return .superseded }
    }
    return .applied
  }

  mutating func setPaused(_ pauses: Bool, by caller: Caller, now: ServerInstant) throws(Refusal) {
    try caller.require(.host, to: "pause or resume a quiz")
    guard pauses != game?.isPaused else { return }
    if pauses {
      game?.pause(at: now + (stage?.playback.lead ?? .zero))
    } else {
      game?.resume(now: now)
    }
    steer(pauses ? .pause : .play, now: now)
  }

  package mutating func clipFound(in track: TrackID, at position: MediaTime, now: ServerInstant) {
    guard track == cued, game?.phase == .preparing,
      stage?.playback.queue.entries.isEmpty == true
    else { return }
    var clip = Bookmark(queue: Queue(limit: 1))
    clip.queue.insert([track], by: nil, at: 0)
    // A short song goes round, as its end would give its length away.
    (clip.queue.repeatMode, clip.entry, clip.position) = (.one, clip.queue.entries[0].id, position)
    effects += stage?.playback.change(to: clip, now: now) ?? []
    if game?.isPaused == false { steer(.play, now: now) }
  }

  mutating func handle(_ event: PlaybackEvent, roster: Roster, now: ServerInstant) {
    guard let lead = stage?.playback.lead else { return }
    if event == .seekFinished, game?.phase != .revealed { setLead(Self.countIn) }
    let caused = stage?.playback.handle(event, now: now) ?? []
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

  /// Call it once a second.
  mutating func tick(roster: Roster, now: ServerInstant) {
    game?.callRoll(now: now, isHere: roster.isPlayer)
    if now - lastChange > (isOn ? Self.patience : Self.resultsSpan) { game = nil }
  }

  mutating func setLead(_ lead: TimeSpan) { stage?.playback.lead = lead }

  package mutating func noteRoundTrip(_ roundTrip: TimeSpan) { game?.noteRoundTrip(roundTrip) }

  package mutating func playerReturned(_ player: MemberID, now: ServerInstant) {
    game?.playerReturned(player, now: now)
  }

  mutating func expel(_ player: MemberID) { game?.expel(player) }

  var hasNews: Bool { !effects.isEmpty || shown != stamp }

  /// Runs after every event: brings the sound into line with the game. Of what a clip's playback
  /// causes, only the audio gets out.
  mutating func settle(_ queueScheduler: inout QueueScheduler, now: ServerInstant) {
    guard isOn || hasNews else { return }
    // The queue that was set aside may be edited, but must not be heard.
    if isOn { queueScheduler.effects.removeAll { $0 != .broadcastState } }
    if let track = game?.track, track != cued {
      cue(track, now: now)
    } else if game?.track == nil, let borrowed = stage.take()?.playback {
      cued = nil
      if let badges = game?.awardBadges() { effects.append(.awardBadges(badges)) }
      // Before the room's own, which replace them.
      queueScheduler.effects += takeSharedEffects()
      queueScheduler.resume(after: borrowed, plays: owesPlay, now: now)
    }
    queueScheduler.effects += takeSharedEffects()
    guard exchange(&shown, with: stamp) != shown else { return }
    if let playback = stage?.playback { stage?.disguise = playback.disguised }
    (revision, lastChange) = (revision + 1, now)
    queueScheduler.effects.append(.broadcastState)
  }

  /// States go out only when this changes, so that not even their timing tells where a song ends.
  private var stamp: [Int] {
    [serial, game?.revision ?? -1, Int(stage?.playback.timeline.splice.epoch ?? 0)]
  }

  private mutating func takeSharedEffects() -> [RoomEffect] {
    exchange(&effects, with: []).filter {
      switch $0 {
      case .audio, .answer, .findClip, .measureRoundTrips, .logSkipped, .awardBadges: true
      case .broadcastState, .announceSkipped: false
      }
    }
  }

  private mutating func cue(_ track: TrackID, now: ServerInstant) {
    cued = track
    effects += stage?.playback.change(to: Bookmark(queue: Queue(limit: 0)), now: now) ?? []
    effects += [.measureRoundTrips, .findClip(track, lasting: game?.settings.time ?? .zero)]
  }

  private mutating func steer(_ intent: Intent, now: ServerInstant) {
    effects += stage?.playback.submit(intent, ticket: nil, now: now).effects ?? []
  }
}
