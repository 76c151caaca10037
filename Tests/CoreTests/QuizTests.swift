import Testing

@testable import Core

private func songs(_ count: Int, readings: (Int) -> Set<String> = { ["\($0)"] }) -> [Song] {
  (0..<count).map {
    Song(
      track: TrackID("\($0)"), label: "\($0)", identity: "\($0)", readings: readings($0),
      traits: ["kind \($0 % 2)"])
  }
}

private func deal(_ songs: [Song], seed: UInt64 = 1, _ settings: QuizSettings = QuizSettings())
  throws(Refusal) -> [Question]
{
  var dealer = Dealer(songs: songs, seed: seed)
  return try dealer.deal(settings)
}

@Suite struct DealerTests {
  @Test(arguments: 0..<UInt64(30)) func noSongRepeatsNorComesBackAsAChoice(seed: UInt64) throws {
    var played: Set<String> = []
    let questions = try deal(songs(12), seed: seed)
    #expect(questions.count == 10)
    for question in questions {
      #expect(Set(question.choices).count == 3 && played.isDisjoint(with: question.choices))
      #expect(question.choices[question.answer] == question.track.text)
      played.insert(question.track.text)
    }
  }

  @Test func aSeedDecidesTheGame() throws {
    #expect(try deal(songs(40), seed: 1) == deal(songs(40), seed: 1))
    #expect(try deal(songs(40), seed: 1) != deal(songs(40), seed: 2))
  }

  @Test func noRuleOfThumbBeatsChance() throws {
    var byPlace = [0, 0, 0]
    var byLowest = 0
    var byFamiliar = 0
    var familiarCases = 0
    for seed in 0..<UInt64(300) {
      var seen: Set<String> = []
      for question in try deal(songs(12), seed: seed) {
        byPlace[question.answer] += 1
        if question.track.text == question.choices.min() { byLowest += 1 }
        if let familiar = question.choices.first(where: seen.contains) {
          familiarCases += 1
          if familiar == question.track.text { byFamiliar += 1 }
        }
        seen.formUnion(question.choices)
      }
    }
    for wins in byPlace + [byLowest, 3000 * byFamiliar / familiarCases] {
      #expect((920...1080).contains(wins))
    }
  }

  @Test func choicesAreAlikeButNeverReadTheSame() throws {
    for question in try deal(songs(100) { ["artist \($0 % 8)"] }) {
      let numbers = question.choices.compactMap { Int($0) }
      #expect(Set(numbers.map { $0 % 8 }).count == 3 && Set(numbers.map { $0 % 2 }).count == 1)
    }
  }

  @Test func aSmallCategoryGivesAShorterGameOrSaysWhatItNeeds() throws {
    #expect(try [3, 4, 11].map { try deal(songs($0)).count } == [1, 2, 9])
    let refusal = #expect(throws: Refusal.self) { try deal(songs(9) { ["\($0 % 2)"] }) }
    #expect(
      refusal?.message
        == "A quiz with 3 choices needs at least 3 tracks with different titles, and this "
        + "category has 2. A full game needs 12.")
  }
}

/// A game whose right choice is always the first. Instants are milliseconds from the clip's start.
private struct Game {
  var quiz: Quiz

  init(questions: Int = 10, spares: Int = 0, autoAdvances: Bool = false, seed: UInt64 = 0) {
    var settings = QuizSettings()
    settings.questions = questions
    settings.time = .seconds(10)
    settings.autoAdvances = autoAdvances
    let dealt = (0..<questions + spares).map {
      Question(track: TrackID("\($0)"), choices: ["a", "b", "c"], answer: 0)
    }
    quiz = Quiz(settings, questions: dealt, playerLimit: 4, seed: seed)
  }

  static func at(_ milliseconds: Int) -> ServerInstant {
    .origin + .milliseconds(100_000 + milliseconds)
  }

  mutating func open(for players: Int..., at start: Int = 0) {
    quiz.clipStarted(at: Self.at(start), players: players.map(MemberID.init))
  }

  @discardableResult mutating func answer(
    _ choice: Int = 0, from player: Int = 1, at arrival: Int, claims: Int? = nil,
    roundTrip: Int = 0, to question: Int? = nil
  ) -> Refusal.Code? {
    var answer = Answer(
      choice: choice, question: question, claimed: claims.map(TimeSpan.milliseconds))
    answer.roundTrip = .milliseconds(roundTrip)
    do { try quiz.answer(answer, from: MemberID(player), now: Self.at(arrival)) } catch {
      return error.code
    }
    return nil
  }

  mutating func phase(at instant: Int) -> Quiz.Phase {
    quiz.advance(now: Self.at(instant))
    return quiz.phase
  }

  subscript(player: Int) -> Score? { quiz.scoreboard[MemberID(player)] }

  static func badge(right: Int, of count: Int, seed: UInt64 = 0) throws -> Badge? {
    var game = Game(questions: count, seed: seed)
    for number in 0..<count {
      game.open(for: 1)
      game.answer(number < right ? 0 : 1, at: 0)
      _ = try game.quiz.next(from: nil)
    }
    #expect(game.quiz.phase == .finished && game[1]?.right == right)
    #expect(game[1]?.wrong == count - right)
    return game.quiz.awardBadges()[MemberID(1)]
  }
}

@Suite struct QuizTests {
  @Test(arguments: [
    (10, "---bbbsssgg"), (1, "-g"), (3, "-bsg"), (5, "--bssg"), (20, "------bbbbbbssssssggg"),
  ])
  func everyScoreEarnsItsTier(count: Int, tiers: String) throws {
    let earned = try (0...count).map { try Game.badge(right: $0, of: count)?.tier.rawValue.first }
    #expect(String(earned.map { $0 ?? "-" }) == tiers)
  }

  @Test func aBadgeIsDrawnFromAllOfItsTier() throws {
    let sets = try [3, 6, 9].map { right in
      Set(try (0..<UInt64(40)).map { try Game.badge(right: right, of: 10, seed: $0) })
    }
    #expect(sets.map(\.count) == [2, 4, 4])
  }

  @Test(
    arguments: [
      // Each case is the arrival, the claim, the round trip and the expected points.
      (0, nil, 0, 1000), (4000, nil, 0, 700), (10_000, nil, 0, 250),
      (4300, 4000, 600, 700), (4300, nil, 600, 700),
      (4030, 0, 0, 700), (4630, 0, 600, 700), (5000, 0, 60_000, 700), (4000, 9000, 600, 700),
      (100, 0, 600, 1000), (10_300, 10_000, 600, 250),
    ] as [(Int, Int?, Int, Int)])
  func aClaimCountsOnlyAsFarAsTheLinkAllows(arrival: Int, claim: Int?, roundTrip: Int, points: Int)
  {
    var game = Game()
    game.open(for: 1)
    #expect(game.answer(at: arrival, claims: claim, roundTrip: roundTrip) == nil)
    #expect(game[1]?.points == points)
  }

  @Test func earlyLateRepeatedAndInvalidAnswersChangeNothing() {
    var game = Game()
    #expect(game.answer(at: -3000) == .questionClosed)
    game.open(for: 1, 2)
    #expect(game.answer(at: -1) == .questionClosed)
    #expect(
      [-1, 3, .max].map { game.answer($0, at: 5) } == [.invalidField, .invalidField, .invalidField])
    #expect(game.answer(at: 5, to: 2) == .questionClosed)
    #expect(game.answer(from: 3, at: 5) == .notPlaying)
    #expect(game.answer(1, at: 5) == nil)
    #expect(game.answer(0, at: 6) == .alreadyAnswered)
    #expect(game.answer(from: 2, at: 10_031, claims: 1) == .questionClosed)
    #expect(game.quiz.solution == nil && game[1] == Score())
    #expect(game.phase(at: 10_031) == .revealed && game.quiz.solution?.counts == [0, 1, 0])
    #expect(game.answer(from: 2, at: 10_032, claims: 1, roundTrip: 900) == .questionClosed)
    #expect([1, 2].allSatisfy { game[$0]?.points == 0 && game[$0]?.wrong == 1 })
  }

  @Test func theRevealWaitsForAnswersOnTheirWay() {
    var game = Game()
    game.quiz.noteRoundTrip(.milliseconds(600))
    game.open(for: 1)
    #expect([game.phase(at: 10_629), game.phase(at: 10_630)] == [.asking, .revealed])
  }

  @Test func aPauseStopsTheTimeAndTheAnswers() {
    var game = Game()
    game.open(for: 1, 2, 4)
    game.quiz.pause(at: Game.at(4000))
    #expect(game.answer(from: 2, at: 4200, claims: 4000, roundTrip: 600) == nil)
    #expect(game.answer(at: 4200) == .questionClosed)
    game.quiz.dropAbsentPlayers(now: Game.at(59_000)) { _ in false }
    #expect(game.phase(at: 60_000) == .asking)
    game.quiz.resume(now: Game.at(60_000))
    game.open(for: 1, 2, 3, at: 62_000)
    #expect(game.answer(from: 4, at: 61_000) == nil)
    #expect(game.answer(from: 3, at: 63_000) == .notPlaying)
    game.answer(at: 66_000)
    #expect([1, 2, 4].map { game[$0]?.points } == [400, 700, 700])
  }

  @Test func anAbsentPlayerIsWaitedForOnlyAsLongAsAReloadTakes() throws {
    var game = Game()
    game.open(for: 1, 2)
    game.answer(at: 100)
    for (instant, phase) in [(4999, Quiz.Phase.asking), (5000, .revealed)] {
      game.quiz.dropAbsentPlayers(now: Game.at(instant)) { $0.number == 1 }
      #expect(game.quiz.phase == phase)
    }
    _ = try game.quiz.next(from: 1)
    game.open(for: 1, 3)
    #expect([2, 3].map { game.answer(from: $0, at: 100) } == [nil, nil])
  }

  @Test func equalPointsShareARank() {
    var game = Game()
    game.open(for: 1, 2, 3, 4)
    for (player, arrival) in [(1, 900), (2, 500), (3, 500), (4, 100)] {
      game.answer(from: player, at: arrival)
    }
    #expect((1...4).map { game[$0]?.rank } == [4, 2, 2, 1])
  }

  @Test func theAbsentMakeWayWhenTheBoardIsFull() throws {
    var game = Game()
    game.open(for: 1, 2, 3, 4)
    game.answer(from: 3, at: 0)
    _ = game.phase(at: 20_000)
    _ = try game.quiz.next(from: nil)
    game.open(for: 4, 5, 6)
    #expect((1...6).filter { game[$0] != nil } == [3, 4, 5, 6])
  }

  @Test func theHostGoesOnOnceOrTheGameDoesByItself() throws {
    var game = Game(autoAdvances: true)
    game.open(for: 1)
    #expect(throws: Refusal.self) { try game.quiz.next(from: nil) }
    game.answer(at: 1000)
    game.quiz.pause(at: Game.at(2000))
    game.quiz.resume(now: Game.at(50_000))
    #expect([game.phase(at: 56_999), game.phase(at: 57_000)] == [.revealed, .preparing])
    #expect(try game.quiz.next(from: 1) == .superseded && game.quiz.number == 2)
  }

  @Test func aBrokenSongGivesWayToASpareOrShortensTheGame() {
    var game = Game(questions: 2, spares: 1)
    game.open(for: 1, 2)
    game.answer(at: 0)
    game.quiz.clipFailed()
    #expect(game.quiz.track == TrackID("1") && game.quiz.count == 2 && game[1] == Score())
    game.quiz.clipFailed()
    #expect(game.quiz.count == 1 && game.quiz.number == 1)
    game.quiz.clipFailed()
    #expect(game.quiz.phase == .finished && game.quiz.awardBadges().isEmpty)
  }
}

@Suite struct QuizSessionTests {
  @Test func aGameThatNobodyGoesOnWithGivesTheRoomBack() throws {
    var rig = PartyRig()
    rig.add("abc")
    rig.send(.playback(.play))
    let questions = try deal(songs(3))
    rig.send(.quiz(.start(QuizSettings(), questions)))
    rig.room.quiz.clipFound(in: questions[0].track, at: seconds(30), now: rig.now)
    rig.settle()
    #expect(rig.room.activePlayback.timeline.last.position == seconds(30))
    #expect(rig.current == nil && rig.upcoming == "")
    _ = rig.room.submitAsServer(.removeTracks([TrackID("a")]), by: nil, now: rig.now)
    rig.wait(30 * 60)
    #expect(rig.room.quiz.game?.phase == .revealed)
    rig.wait(60)
    #expect(
      rig.current == "b" && rig.upcoming == "c" && rig.room.visiblePlayback.timeline.last.isPlaying)
  }
}
