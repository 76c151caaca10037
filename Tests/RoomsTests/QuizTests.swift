import Core
import Crypto
import Rooms
import Store
import Testing
import Wire

/// The players know the songs by their sound alone.
@MainActor @Suite struct QuizTests {
  let server: TestServer

  init() throws { server = try TestServer() }

  private var quiz: JSON { server.state.at("quiz") }

  /// Waits until `seconds` into the clip. Returns the choice that names what `client` hears.
  private func rightChoice(heardBy client: TestClient, after seconds: Double = 0.1) -> Int {
    server.wait((quiz.at("countdown.start").number ?? 0) + seconds - server.now)
    let title = JSON("Title \(client.hearing?.track.uppercased() ?? "")")
    return quiz.at("choices").list.firstIndex(of: title) ?? -1
  }

  @Test func aGameScoresAwardsAndGivesTheRoomBack() {
    server.send("jump", ["entry": 3])
    server.send("seek", ["position": 1.25])
    let ada = server.listen(.listener, ["name": "Ada"])
    var bo = server.join(.listener, ["name": "Bo"])
    _ = server.join(.listener, ["spectator": true])
    server.send("startQuiz", ["questions": 3])
    let late = server.join(.listener, ["name": "Late"])
    var played: Set<String> = []
    for number in 1...3 {
      #expect(quiz.at("question") == JSON(number) && quiz.at("choices").list.count == 3)
      #expect(ada.ask("answer", ["choice": 0]) == "question_closed")
      let right = rightChoice(heardBy: ada)
      #expect(ada.ask("answer", ["choice": 3]) == "invalid_field")
      #expect(ada.ask("answer", ["choice": JSON(right), "question": JSON(number)]) == "applied")
      #expect(ada.ask("answer", ["choice": 0]) == "already_answered")
      #expect(
        late.ask("answer", ["choice": JSON(right)]) == (number == 1 ? "not_playing" : "applied"))
      bo.disconnect()
      bo = server.join(.listener, ["token": bo.token])
      #expect(
        bo.ask("answer", ["choice": JSON(number == 1 ? right : (right + 1) % 3)]) == "applied")
      #expect(ada.state.at("quiz.solution.choice") == JSON(right))
      played.insert(ada.state.at("quiz.solution.track.id").text ?? "")
      #expect(ada.hearing != nil && ada.ask("nextQuestion") == "forbidden")
      #expect(server.send("nextQuestion", ["from": JSON(number)]) == "applied")
      #expect(server.send("nextQuestion", ["from": JSON(number)]) == "superseded")
    }
    let leaders = ada.state.at("quiz.leaders")
    #expect(leaders.at("player.name") == ["Ada", "Late", "Bo"] && played.count == 3)
    #expect(leaders.at("right") == [3, 2, 1] && leaders.at("wrong") == [0, 0, 2])
    #expect(leaders.at("badge.tier") == ["gold", "silver", "bronze"])
    #expect(server.disk.saved.devices[MemberID(ada.id.rounded)]??.badges.count == 1)
    #expect(ada.state.at("entry") == 3 && ada.state.at("position") == 1.25)
    #expect(ada.state.at("playing") == false && ada.state.at("queueLength") == 3)
    server.send("stopQuiz")
    #expect(ada.state.at("quiz") == .null)
  }

  @Test func aPlayingRoomGetsItsQueueAndPlaceBack() {
    server.send("seek", ["position": 2])
    server.send("play")
    let listener = server.listen()
    server.send("startQuiz")
    #expect(server.send("next") == "quiz_in_progress")
    #expect(server.send("startQuiz") == "quiz_in_progress")
    server.send("enqueue", ["tracks": ["d"]])
    server.wait(5)
    let saved = server.disk.saved.rooms[server.room.id]??.snapshot.bookmark
    #expect(saved?.isPlaying == true && saved?.queue.entries.count == 4)
    #expect((2...2.2).contains(saved?.position.seconds ?? 0))
    server.send("stopQuiz")
    server.wait(0.2)
    #expect(listener.hearing?.place == "a 2" && listener.state.at("queueLength") == 4)
  }

  @Test func aPauseStopsTheCountdownAndTimeRunsOutByItself() {
    let ada = server.listen()
    server.send("startQuiz", ["questions": 1, "time": 3, "autoAdvance": true])
    _ = rightChoice(heardBy: ada)
    #expect(server.join(.dj, ["spectator": true]).ask("pause") == "forbidden")
    server.send("pause")
    server.wait(60)
    #expect(quiz.at("phase") == "asking" && ada.hearing == nil)
    #expect(ada.ask("answer", ["choice": 0]) == "question_closed")
    server.send("play")
    server.wait(6)
    #expect(ada.state.at("quiz.solution.counts") == [0, 0, 0])
    server.wait(15)
    #expect(ada.state.at("quiz.phase") == "finished")
    #expect(
      ada.state.at("quiz.leaders.wrong") == [1] && ada.state.at("quiz.leaders.badge") == [.null])
  }

  @Test func delayCostsNothingAndAFalseClaimGainsLittle() {
    let near = server.listen()
    let liar = server.join()
    let far = server.join(latency: 0.3)
    let farWithNoClaim = server.join(latency: 0.3)
    server.send("startQuiz", ["questions": 1, "time": 5])
    let answer: JSON = ["choice": JSON(rightChoice(heardBy: near, after: 1))]
    near.send("answer", answer.merged(with: ["after": 1]))
    liar.send("answer", answer.merged(with: ["after": 0]))
    far.send("answer", answer.merged(with: ["after": 1]))
    farWithNoClaim.send("answer", answer)
    server.wait(1)
    // With 5 s allowed, 300 ms would cost 5 %.
    let points = quiz.at("leaders.points").list.map(\.rounded)
    #expect(points.count == 4 && points.allSatisfy { (850...860).contains($0) })
  }

  @Test func noMessageGivesTheAnswerAwayBeforeTheReveal() {
    for audio in server.library.audio.values { audio.seconds = 12.345 }
    let players = [server.listen(.host), server.join()]
    let earlier = players.map(\.messages.count)
    server.send("startQuiz", ["time": 30])
    #expect(rightChoice(heardBy: players[0], after: 6) >= 0)
    for (player, count) in zip(players, earlier) {
      for message in player.messages.dropFirst(count) {
        let text = String(decoding: message.bytes, as: UTF8.self)
        #expect(text.firstRange(of: "12.345") == nil && text.firstRange(of: #""title":"#) == nil)
        #expect(message.at("timeline.position").list.allSatisfy { $0 == 0 })
      }
    }
    // A position is only the time since the clip began, though the song has gone round by now.
    let start = quiz.at("countdown.start").number ?? 0
    #expect(
      players[0].audio.allSatisfy { $0.entry == 0 && abs($0.due - start - $0.position) < 1e-4 })
  }

  @Test func aSongThatHasGoneIsReplacedUnseen() {
    let ada = server.listen()
    server.send("startQuiz", ["questions": 2, "choices": 2])
    ada.ask("answer", ["choice": JSON(rightChoice(heardBy: ada))])
    server.library.missing = Set(server.library.audio.keys)
    server.send("nextQuestion")
    server.wait(1)
    #expect(quiz.at("phase") == "finished" && quiz.at("count") == 1)
    #expect(server.log.lines.count { $0.hasPrefix("track_skipped") } >= 4)
    #expect(ada.all("notice").isEmpty)
  }

  @Test func aGameThatIsLeftAloneIsGivenUp() {
    let ada = server.listen()
    server.send("startQuiz")
    server.send("pause")
    server.wait(29 * 60)
    #expect(ada.state.at("quiz") != .null)
    server.wait(62)
    #expect(ada.state.at("quiz") == .null && ada.state.at("queueLength") == 3)
  }
}
