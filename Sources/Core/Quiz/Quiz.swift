/// The rules of one game. Of the audio, it knows only the instants at which a clip starts and
/// stops.
package struct Quiz: Sendable {
  /// The stage that the current question has reached, or the end of the game.
  package enum Phase: String, Sendable {
    case lobby, preparing, asking, revealed, finished
  }

  /// A question's revealed answer.
  package struct Solution: Sendable {
    package let track: TrackID
    package let choice: Int
    /// How many players took each choice.
    package let counts: [Int]
  }

  /// A right answer's points fall linearly from `maxPoints` to `minPoints` over the time to answer.
  private static let maxPoints = 1000
  private static let minPoints = 250
  /// The limit on the allowance for a player's network delay. A client can make its link seem
  /// slower than it is, and gains no more than this by doing so.
  private static let maxAllowance = TimeSpan.seconds(1)
  /// A margin for a link that is a little slower than when it was measured.
  private static let jitter = TimeSpan.milliseconds(30)
  /// A player who is gone this long is not just reloading, and is no longer waited for.
  private static let absenceTimeout = TimeSpan.seconds(5)
  private static let timeToAdvance = TimeSpan.seconds(8)

  package let settings: QuizSettings
  package private(set) var phase: Phase
  /// The number of the current question, from 1.
  package private(set) var number = 1
  package private(set) var isPaused = false
  /// The time to answer, or the time until a reveal advances by itself.
  package private(set) var countdown: Countdown?
  package private(set) var scoreboard: Scoreboard
  /// Nil until the reveal.
  package private(set) var solution: Solution?
  /// Rises with every change except a player's answer.
  package private(set) var revision = 0

  /// The game's questions, followed by the spares.
  private var questions: [Question]
  private var answers: [MemberID: (choice: Int, taken: TimeSpan)] = [:]
  /// The players who have yet to answer, each with the instant at which they were last present.
  private var awaited: [MemberID: ServerInstant] = [:]
  private var slowestAllowance = Quiz.jitter
  private var random: SeededRandom
  private let playerLimit: Int

  init(_ settings: QuizSettings, questions: [Question], playerLimit: Int, seed: UInt64) {
    self.settings = settings
    self.questions = questions
    self.playerLimit = playerLimit
    phase = settings.hasLobby ? .lobby : .preparing
    scoreboard = Scoreboard(teams: settings.teams)
    random = SeededRandom(seed: seed)
  }

  package var count: Int { min(settings.questions, questions.count) }
  package var answerCount: Int { answers.count }
  package var awaitedCount: Int { awaited.count }

  package var choices: [String] {
    phase == .asking || phase == .revealed ? questions[number - 1].choices : []
  }

  /// The track to play, or nil before and after the game. It is a secret until the reveal.
  var track: TrackID? { phase == .lobby || phase == .finished ? nil : questions[number - 1].track }

  /// When to call `advance`. This allows for answers that were given in time but are still on their
  /// way.
  var deadline: ServerInstant? {
    countdown?.end.map { $0 + (phase == .asking ? slowestAllowance : .zero) }
  }

  package func choice(of player: MemberID) -> Int? { answers[player]?.choice }

  mutating func noteRoundTrip(_ roundTrip: TimeSpan) {
    slowestAllowance = max(slowestAllowance, Self.allowance(for: roundTrip))
  }

  /// Makes the lobby list those who are here.
  mutating func updateLobby(players: @autoclosure () -> [MemberID]) {
    guard phase == .lobby else { return }
    let players = players()
    let newcomers = players.filter { scoreboard[$0] == nil }.sorted { $0.number < $1.number }
    let gone = Set(scoreboard.players).subtracting(players)
    for player in gone { scoreboard.remove(player) }
    scoreboard.addPlayers(newcomers, limit: playerLimit)
    if !newcomers.isEmpty || !gone.isEmpty { revision += 1 }
  }

  /// Players get the teams that they had in `earlier`, if it had as many.
  mutating func keepTeams(of earlier: Quiz) {
    if earlier.settings.teams == settings.teams {
      scoreboard.lastTeams = earlier.scoreboard.lastTeams
    }
  }

  mutating func join(team: Int, _ player: MemberID) throws(Refusal) {
    guard phase == .lobby else {
      throw Refusal(.quizInProgress, "The teams are fixed once the game has begun.")
    }
    guard scoreboard.teams.indices.contains(team), scoreboard[player] != nil else {
      throw Refusal(.notPlaying, "This game has no such team, or you are only watching it.")
    }
    scoreboard.setTeam(team, of: player)
    revision += 1
  }

  /// Closes the open question before its time is up.
  mutating func revealEarly(from asked: Int?, now: ServerInstant) throws(Refusal) -> Outcome {
    guard asked ?? number == number, phase != .revealed, phase != .finished else {
      return .superseded
    }
    guard phase == .asking, let countdown, now >= countdown.start || countdown.span < settings.time
    else {
      throw Refusal(.questionClosed, "The clip has not begun.")
    }
    reveal(now: now)
    return .applied
  }

  /// Starts the timer, at a question's start or after a pause. The players who are present at the
  /// start take part in that question.
  mutating func clipStarted(at start: ServerInstant, players: @autoclosure () -> [MemberID]) {
    if phase == .preparing {
      let players = players()
      scoreboard.addPlayers(players, limit: playerLimit)
      // Absent players are awaited too, as they may be reloading.
      for player in players + scoreboard.ranking { awaited[player] = start - Self.absenceTimeout }
      for player in players { awaited[player] = start }
      phase = .asking
      countdown = Countdown(settings.time)
    }
    guard phase == .asking, !isPaused else { return }
    countdown?.run(from: start)
    revision += 1
  }

  /// Discards the open question, whose clip cannot be played. A spare takes its place.
  mutating func clipFailed() {
    guard phase == .preparing || phase == .asking else { return }
    questions.remove(at: number - 1)
    begin(number)
  }

  mutating func answer(_ answer: Answer, from player: MemberID, now: ServerInstant) throws(Refusal)
  {
    guard phase == .asking, answer.question ?? number == number, let countdown else {
      throw Refusal(.questionClosed, "That question is not open.")
    }
    guard choices.indices.contains(answer.choice) else {
      throw Refusal(.invalidField, "\"choice\" must be from 0 to \(choices.count - 1).")
    }
    guard scoreboard[player] != nil else {
      throw Refusal(.notPlaying, "You were not playing when this question began.")
    }
    guard answers[player] == nil else { throw Refusal(.alreadyAnswered, "You have answered.") }
    answers[player] = (answer.choice, try timeTaken(by: answer, on: countdown, now: now))
    awaited[player] = nil
    if awaited.isEmpty { reveal(now: now) }
  }

  /// Pauses the game from `instant`, at which the sound stops.
  mutating func pause(at instant: ServerInstant) {
    isPaused = true
    countdown?.halt(at: instant)
    revision += 1
  }

  /// Ends a pause. An open question's timer restarts only when its clip does.
  mutating func resume(now: ServerInstant) {
    isPaused = false
    if phase == .revealed { countdown?.run(from: now) }
    revision += 1
  }

  mutating func next(from asked: Int?) throws(Refusal) -> Outcome {
    guard phase != .lobby else {
      begin(1)
      return .applied
    }
    guard asked ?? number == number, phase != .finished else { return .superseded }
    guard phase == .revealed else {
      throw Refusal(.questionOpen, "The answer has not been revealed yet.")
    }
    isPaused = false
    begin(number + 1)
    return .applied
  }

  mutating func advance(now: ServerInstant) {
    guard let deadline, now >= deadline else { return }
    if phase == .asking { reveal(now: now) } else { begin(number + 1) }
  }

  /// Stops waiting for players who have left, and reveals if all the rest have answered. Call this
  /// once a second.
  mutating func dropAbsentPlayers(now: ServerInstant, isHere: (MemberID) -> Bool) {
    guard phase == .asking else { return }
    for (player, seen) in awaited {
      if isPaused || isHere(player) {
        awaited[player] = now
      } else if now - seen >= Self.absenceTimeout {
        awaited[player] = nil
      }
    }
    if awaited.isEmpty, !answers.isEmpty { reveal(now: now) }
  }

  /// Waits again for a player who is back from a reload, or from just watching.
  mutating func playerReturned(_ player: MemberID, now: ServerInstant) {
    if phase == .asking, scoreboard[player] != nil, answers[player] == nil { awaited[player] = now }
  }

  mutating func removePlayer(_ player: MemberID) {
    scoreboard.remove(player)
    answers[player] = nil
    awaited[player] = nil
    revision += 1
  }

  /// Awards the badges. Call this once, when the game has finished.
  mutating func awardBadges() -> [MemberID: Badge] {
    scoreboard.award(outOf: count, using: &random)
  }

  private static func allowance(for roundTrip: TimeSpan) -> TimeSpan {
    min(roundTrip + jitter, maxAllowance)
  }

  /// How much of the clip the player had heard on answering. The player's own claim counts, but
  /// only within what the link makes possible: from one round trip before the answer arrived, to
  /// its arrival.
  private func timeTaken(by answer: Answer, on countdown: Countdown, now: ServerInstant)
    throws(Refusal) -> TimeSpan
  {
    let earliest = max(now - Self.allowance(for: answer.roundTrip), countdown.start)
    guard countdown.stop.map({ earliest < $0 }) ?? true else {
      throw Refusal(.questionClosed, "The quiz is paused.")
    }
    // Answers are accepted in the count-in after a pause, as part of the clip has been heard.
    guard now >= countdown.start || countdown.span < settings.time else {
      throw Refusal(.questionClosed, "The clip has not begun.")
    }
    func heard(by instant: ServerInstant) -> TimeSpan {
      settings.time - countdown.left(at: instant)
    }
    let likely = heard(by: now - TimeSpan(nanoseconds: answer.roundTrip.nanoseconds / 2))
    let taken = min(max(answer.claimed ?? likely, heard(by: earliest)), heard(by: now))
    guard taken <= settings.time else { throw Refusal(.questionClosed, "Time is up.") }
    return taken
  }

  private mutating func reveal(now: ServerInstant) {
    let question = questions[number - 1]
    var counts = question.choices.map { _ in 0 }
    for answer in answers.values { counts[answer.choice] += 1 }
    scoreboard.scoreQuestion(
      answers.filter { $1.choice == question.answer }.mapValues {
        let lost = Double(Self.maxPoints - Self.minPoints) * $0.taken.seconds
        return Self.maxPoints - Int((lost / settings.time.seconds).rounded())
      }, present: Set(answers.keys).union(awaited.keys))
    solution = Solution(track: question.track, choice: question.answer, counts: counts)
    phase = .revealed
    awaited = [:]
    countdown = settings.autoAdvances ? Countdown(Self.timeToAdvance) : nil
    if !isPaused { countdown?.run(from: now) }
    revision += 1
  }

  private mutating func begin(_ next: Int) {
    if next <= count {
      phase = .preparing
      number = next
    } else {
      phase = .finished
      number = count
    }
    answers = [:]
    awaited = [:]
    solution = nil
    countdown = nil
    slowestAllowance = Self.jitter
    if phase == .finished { isPaused = false }
    revision += 1
  }
}
