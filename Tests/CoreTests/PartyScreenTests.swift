import Testing

@testable import Core

@Suite struct RequestFateTests {
  var rig = PartyRig {
    $0.autoplay = true
    $0.requests = true
  }

  init() {
    rig.add("a")
    rig.send(.playback(.play))
    rig.wait(1)
  }

  @Test mutating func aSenderHearsWhatBecomesOfARequest() {
    for (letter, sender) in [("r", 4), ("s", 5), ("t", 6)] { rig.request(letter, from: sender) }
    rig.send(.party(.decline(RequestID(1))), from: 1)
    rig.send(.party(.accept(RequestID(3), next: true)), from: 1)
    #expect(rig.playThrough(2) == "ts")
    #expect(rig.fates == ["r declined", "t accepted", "t playing", "s accepted", "s playing"])
  }

  @Test mutating func aRequestIsMetWhenADJPlaysItsTrack() {
    rig.request("r", from: 4)
    rig.add("r", from: 1)
    #expect(rig.playThrough(2) == "rz" && rig.fates == ["r playing"])
  }

  @Test mutating func allWhoAskedAreToldAndSoIsOneWhoseAcceptanceIsUndone() {
    rig.request("r", from: 4)
    for intent in [RoomIntent.party(.accept(RequestID(1), next: true)), .undo] {
      rig.send(intent, from: 1)
    }
    rig.send(.party(.accept(RequestID(1), next: true)), from: 1)
    rig.request("r", from: 5)
    #expect(rig.playThrough(2) == "rz")
    #expect(
      rig.fates == ["accepted", "restored", "accepted", "playing", "playing"].map { "r \($0)" })
  }

  @Test mutating func aRequestThatIsTakenBackPassesToItsOtherVoter() {
    for sender in [4, 5] { rig.request("r", from: sender) }
    rig.send(.party(.vote(RequestID(1), false)), from: 4)
    #expect(rig.room.queueScheduler.board.requests.map(\.by) == [.member(MemberID(5))])
  }

  @Test mutating func whatIsPlayingCannotBeRequested() {
    #expect(rig.request("a", from: 4).refusalCode == .alreadyPlaying)
    #expect(rig.playThrough(1) == "z" && rig.request("a", from: 4) == .applied)
  }
}

@Suite struct DisplayTests {
  @Test func aDeviceIsAPersonWhileItHasASocketThatIsNoDisplay() {
    var rig = PartyRig()
    rig.room.roster.setDisplaying(true, MemberID(6))
    #expect(rig.room.roster.peopleCount == 5)
    rig.join(6)
    #expect(rig.room.roster.peopleCount == 6)
  }

  @Test func aDisplayNeitherVotesToSkipNorIsWaitedFor() {
    var rig = PartyRig { $0.skipVotes = true }
    rig.add("ab")
    for number in 3...6 { rig.room.roster.setDisplaying(true, MemberID(number)) }
    for number in [1, 3, 4] { rig.send(.party(.voteSkip(true, on: nil)), from: number) }
    #expect(rig.current == "a")
    rig.send(.party(.voteSkip(true, on: nil)), from: 2)
    #expect(rig.current == "b")
  }
}

@Suite struct QuizShowTests {
  var rig = PartyRig()
  let question = Question(track: TrackID("q"), choices: ["a", "b"], answer: 0)
  var teams: [Int?] { (1...6).map { rig.room.quiz.game?.scoreboard[MemberID($0)]?.team } }

  init() {
    rig.add("a")
    rig.send(.playback(.play))
    var settings = QuizSettings()
    settings.hasLobby = true
    settings.teams = 2
    rig.send(.quiz(.start(settings, [question])))
  }

  @Test mutating func theMusicPlaysOnWhilePlayersChooseTheirTeams() {
    #expect(rig.current == "a" && teams == [0, 1, 0, 1, 0, 1])
    #expect(
      [1, 2].map { rig.send(.quiz(.joinTeam($0)), from: 5).refusalCode } == [nil, .notPlaying])
    #expect(rig.send(.quiz(.next(from: nil)), from: 5).refusalCode == .forbidden)
    rig.send(.quiz(.next(from: nil)))
    #expect(rig.send(.quiz(.joinTeam(0)), from: 5).refusalCode == .quizInProgress)
    #expect(rig.current == nil && teams == [0, 1, 0, 1, 1, 1])
  }

  @Test mutating func aTeamOutlastsAnAbsenceAndAGameButAWatcherIsLeftOut() throws {
    rig.send(.quiz(.joinTeam(1)), from: 5)
    rig.room.roster.leave(MemberID(5))
    rig.wait(60)
    #expect(teams == [0, 1, 0, 1, nil, 1])
    rig.join(5)
    rig.send(.quiz(.start(try #require(rig.room.quiz.game).settings, [question])))
    rig.room.roster.setSpectating(true, MemberID(1))
    rig.send(.quiz(.next(from: nil)))
    #expect(teams == [nil, 1, 0, 1, 1, 1])
  }

  @Test mutating func anEarlyRevealGivesEachTeamItsPlayersAverage() throws {
    rig.send(.quiz(.joinTeam(1)), from: 5)
    rig.send(.quiz(.next(from: nil)))
    #expect(rig.send(.quiz(.reveal(from: 1))).refusalCode == .questionClosed)
    rig.room.quiz.clipFound(in: question.track, at: seconds(30), now: rig.now)
    rig.settle()
    rig.wait(4)
    for player in [1, 2] {
      rig.send(.quiz(.answer(Answer(choice: 0, question: nil, claimed: nil))), from: player)
    }
    #expect((0..<2).map { _ in rig.send(.quiz(.reveal(from: 1))) } == [.applied, .superseded])
    let board = try #require(rig.room.quiz.game?.scoreboard)
    let points = try #require(board[MemberID(1)]?.points)
    #expect(points > 0 && board.teams.map(\.points) == [points / 2, points / 4])
  }
}
