import Core
import Crypto
import Outputs
import Relay
import Rooms
import Runtime
import Store
import Stream
import Testing
import Wire

@MainActor @Suite struct RelayTests {
  let server: TestServer
  let hub: TestHub
  let relay: TestRelay

  init() throws {
    server = try TestServer()
    hub = TestHub(for: server)
    relay = TestRelay("near", of: hub)
    server.send("setRepeat", ["mode": "all"])
    server.send("play")
  }

  /// Whether they all hear the same sound throughout that time.
  private func playTogether(_ clients: TestClient..., for seconds: Double) -> Bool {
    (0..<Int(seconds * 50)).allSatisfy { _ in
      server.wait(0.02)
      return clients.allSatisfy { $0.hearing != nil && $0.hearing == clients[0].hearing }
    }
  }

  private func chat(of client: TestClient) -> [JSON] {
    client.all("chat").reduce([]) {
      ($1.at("replaces") == true ? [] : $0) + $1.at("messages.text").list
    }
  }

  @Test func aGuestGetsWhatOneOnTheServerDoes() throws {
    let (direct, relayed) = (server.listen(), try relay.listen(.dj))
    #expect(relayed.transcript().prefix(2).map { $0.prefix(7) } == ["welcome", "state a"])
    server.wait(0.2)
    #expect(playTogether(direct, relayed, for: 2))
    #expect(relayed.ask("next") == "applied")
    let lines = relayed.transcript()
    #expect(lines.prefix { $0 != "result applied" }.contains { $0.hasPrefix("state b") })
    #expect(relayed.ask("chat", ["text": "Hello"]) == "applied")
    server.wait(0.3)
    #expect(playTogether(direct, relayed, for: 2) && relayed.hearing?.track == "b")
    for type in ["state", "members", "tally", "queue", "requests", "chat"] {
      #expect(relayed.last(type) == direct.last(type) && direct.last(type) != .null, "\(type)")
    }
    #expect(chat(of: try relay.listen()) == ["Hello"])
  }

  @Test func audioIsPublishedOnceAndOnlyWhileItIsWanted() throws {
    server.wait(2)
    #expect(hub.bytes(on: ".pcm") + hub.bytes(on: ".state") == 0)
    let other = TestRelay("other", of: hub)
    let clients = try (0..<6).map { try [relay, other][$0 % 2].listen() }
    server.wait(3)
    let before = hub.bytes(on: ".pcm")
    server.wait(5)
    #expect((900_000...1_100_000).contains(hub.bytes(on: ".pcm") - before))
    #expect(hub.bytes(on: ".opus") == 0 && server.room.stream.subscriberCount(.pcm) == 1)
    #expect(server.room.model.roster.count == 6)
    #expect(hub.statistics.reports(now: server.scheduler.now).map(\.report.listeners) == [3, 3])

    for client in clients { client.disconnect() }
    server.wait(10.5)
    let last = hub.bytes(on: ".pcm") + hub.bytes(on: ".state")
    server.wait(3)
    #expect(hub.bytes(on: ".pcm") + hub.bytes(on: ".state") == last)
    #expect(server.room.stream.subscriberCount(.pcm) == 0 && server.room.model.roster.count == 0)
  }

  @Test func aSeekAllowsForTheSlowestRelayWhileItIsThere() throws {
    let direct = server.listen()
    let usual = server.room.stream.spliceLead.span
    let farRelay = TestRelay("far", of: hub, latency: 0.25)
    let far = try farRelay.listen()
    server.wait(2)
    server.send("seek", ["position": 2])
    server.wait(1)
    let first = try #require(far.audio.last { $0.restarts })
    #expect(first.position == 2 && first.due - first.arrived > 0.09)
    #expect(playTogether(direct, far, for: 1))
    far.disconnect()
    server.wait(11)
    #expect(server.room.stream.spliceLead.span == usual && farRelay.isHealthy)
  }

  @Test func listenersPlayThroughAPartitionAndCatchUp() throws {
    let (direct, dj) = (server.listen(), try relay.listen(.dj))
    server.wait(3)
    relay.broker.loses = { _ in true }
    dj.send("chat", ["text": "Just too late", "id": 1])
    direct.ask("chat", ["text": "Meanwhile"])
    #expect(playTogether(direct, dj, for: 4) && !relay.isHealthy)
    #expect(dj.ask("chat", ["text": "Refused"]) == "server_unreachable")
    relay.broker.loses = { _ in false }
    #expect(playTogether(direct, dj, for: 10) && dj.closeCode == nil)
    #expect(chat(of: dj) == ["Meanwhile", "Just too late"] && chat(of: direct) == chat(of: dj))
    #expect(dj.all("result").outcomes(of: 1) == ["applied"])
  }

  @Test func aLostRelayHarmsNoOtherAndItsGuestsResumeElsewhere() throws {
    let other = TestRelay("other", of: hub)
    let (safe, lost) = (try other.listen(), try relay.listen(.dj))
    server.wait(3)
    relay.broker.loses = { _ in true }
    lost.send("next")
    #expect(playTogether(safe, lost, for: 5.5))
    #expect(lost.refusal == "server_unreachable" && lost.closeCode == 1001)

    let end = try #require(lost.audio.last).end
    #expect(end - server.now > 2)
    let resume: JSON = [
      "clock": lost.welcome.at("clock"), "epoch": lost.state.at("splice.epoch"),
      "from": JSON(end - 0.01),
    ]
    let back = try other.listen(.dj, ["token": lost.token, "resume": resume])
    let resumed = try #require(back.audio.first).due
    #expect(back.id == lost.id && abs(resumed - end) < 0.03)

    server.wait(6)
    #expect(hub.statistics.reports(now: server.scheduler.now).map(\.name) == ["other"])
    relay.broker.loses = { _ in false }
    server.wait(1.5)
    #expect(relay.isHealthy && server.room.model.roster.count == 2)
    #expect(server.state.at("action.type") != "next")
  }

  @Test(arguments: 1...4 as ClosedRange<UInt64>)
  func randomLossChangesNothingInTheEnd(seed: UInt64) throws {
    let (direct, dj) = (server.listen(), try relay.listen(.dj))
    var random = SeededRandom(seed: seed)
    relay.broker.loses = { _ in Int.random(in: 0..<8, using: &random) == 0 }
    for number in 0..<12 {
      dj.send("chat", ["text": JSON("\(number)"), "id": JSON(number)])
      if number % 3 == 0 { dj.send("next") }
      server.wait(1)
    }
    relay.broker.loses = { _ in false }
    server.wait(1.5)
    let said = (0..<12).filter { dj.all("result").outcomes(of: $0) == ["applied"] }
    #expect(dj.all("result").count == 12 && said.count > 8)
    #expect(chat(of: direct) == said.map { JSON("\($0)") } && chat(of: dj) == chat(of: direct))
    #expect(playTogether(direct, dj, for: 9) && dj.state == direct.state)
  }

  @Test func theQuizAllowsForTheWayToTheServer() throws {
    let near = server.listen()
    let far = TestRelay("far", of: hub, latency: 0.2)
    let players = [try far.listen(latency: 0.1), try far.listen(latency: 0.1)]
    server.wait(1)
    server.send("startQuiz", ["questions": 1, "time": 5])
    server.wait((server.state.at("quiz.countdown.start").number ?? 0) + 1 - server.now)
    #expect(players[0].hearing == near.hearing)
    let title = JSON("Title \(near.hearing?.track.uppercased() ?? "")")
    let answer: JSON = ["choice": JSON(server.state.at("quiz.choices").list.firstIndex(of: title))]
    near.send("answer", answer)
    players[0].send("answer", answer)
    players[1].send("answer", answer.merged(with: ["after": 1]))
    server.wait(1)
    // With 5 s allowed, 300 ms would cost 5 %.
    let points = server.state.at("quiz.leaders.points").list.map(\.rounded)
    #expect(points.count == 3 && points.allSatisfy { (850...860).contains($0) })
    let messages = players[0].messages
    let reveal = try #require(messages.firstIndex { $0.at("quiz.phase") == "revealed" })
    #expect(messages[..<reveal].last { $0.at("type") == "score" } == players[0].last("score"))
  }

  @Test func aGuestWhoKeepsSwitchingCodecsCostsOneSnapshotOfEach() throws {
    let (steady, fickle) = (try relay.listen(), try relay.listen(.listener, ["codecs": []]))
    server.wait(3)
    let before = hub.bytes(under: "tutti.down.")
    for step in 0..<12 {
      fickle.send("listen", ["codecs": step % 2 == 0 ? ["opus-low"] : []])
      server.wait(0.3)
    }
    // Nine seconds of this codec are 45,000 bytes.
    #expect(hub.bytes(under: "tutti.down.") - before < 60_000 && !fickle.audio.isEmpty)
    #expect(steady.hearing != nil)
  }

  @Test func aReportOutlastsAChangeOfCodec() throws {
    let guest = try relay.listen(.listener, ["codecs": []])
    guest.send("listen", ["codecs": ["pcm"]])
    guest.send("report", ["roundTrip": 0, "outputLatency": 0.17])
    server.wait(0.5)
    #expect(server.room.stream.spliceLead.span > .milliseconds(180))
  }

  @Test func aCopyThatIsOutOfDateIsNotShown() throws {
    _ = try relay.openStream()
    let first = try relay.listen(.listener, ["codecs": []])
    first.ask("chat", ["text": "Rude"])
    first.disconnect()
    server.wait(11)
    #expect(server.send("ban", ["member": first.id]) == "applied")
    let newcomer = try relay.listen()
    #expect(newcomer.all("chat").map { $0.at("messages") } == [[]])
  }

  @Test func talkOverArrivesInTime() throws {
    let listener = try relay.listen()
    try server.room.beginTalkOver(by: Caller(key: .dj), isAnnouncement: false)
    for _ in 0..<25 {
      server.room.addVoice([Int16](repeating: 10_000, count: 2 * 1920))
      server.wait(0.04)
    }
    #expect(listener.voice.count == 25 && listener.voice.allSatisfy { $0.due - $0.arrived > 0.3 })
    #expect(try !relay.listen(.listener, ["codecs": ["opus"]]).voice.isEmpty)
  }

  @Test func aBrowserSpeakerFollowsItsRoomIntoAGroup() throws {
    let kitchen = try server.addRoom("Kitchen", ["d"])
    let speaker = try relay.listen(
      .listener, ["speaker": "a secret that is long enough"], at: "speaker")
    #expect(speaker.transcript() == ["welcome listener"])
    try server.speakers.assign(MemberID(#require(speaker.id.integer)), to: kitchen.id)
    server.send("play", to: kitchen)
    server.wait(0.5)
    #expect(speaker.hearing?.track == "d" && speaker.all("chat").isEmpty)
    let direct = server.listen()
    server.send("group", ["with": JSON(server.room.id.text)], to: kitchen)
    server.wait(0.5)
    #expect(playTogether(direct, speaker, for: 1))
  }

  @Test func theMP3StreamIsCopiedOnceAndSurvivesALoss() throws {
    let direct = TestReader()
    server.streams.add(direct, to: server.room, withTitles: false)
    let readers = [try relay.openStream(), try relay.openStream()]
    server.wait(1)
    relay.broker.loses = { _ in true }
    server.wait(1)
    relay.broker.loses = { _ in false }
    server.wait(2)
    #expect(readers.allSatisfy { direct.bytes.starts(with: $0.bytes) })
    #expect(readers.allSatisfy { $0.bytes.count > direct.bytes.count * 9 / 10 })
    #expect(hub.bytes(on: ".mp3") < direct.bytes.count && server.streams.readerCount == 3)
    readers[0].close()
    server.wait(1.5)
    #expect(server.streams.readerCount == 2)
    server.streams.disconnectReaders(of: server.room.id)
    server.wait(0.01)
    #expect(!readers[1].isOpen)
  }

  @Test func aLaterPlayerHearsNothingOfAnMP3StreamThatHasEnded() throws {
    let first = try relay.openStream()
    server.wait(3)
    first.close()
    server.wait(2)
    let second = try relay.openStream()
    server.wait(1)
    #expect(try second.isLoud(at: [0.5, 1.5, 2.5]) == [false, false, true])
  }

  @Test func theFirstGuestOfARelayIsToldAtOnceWhoIsInALargeRoom() throws {
    let crowd = (0..<60).map { _ in server.join(.host) }
    let guest = try relay.listen(.host)
    #expect(guest.last("members").at("count") == JSON(crowd.count + 1))
  }

  @Test func aRelayThatStallsKeepsItsGuests() throws {
    let dj = try relay.listen(.dj)
    server.scheduler.freeze(for: .seconds(6))
    server.wait(1)
    #expect(dj.ask("next") == "applied" && dj.closeCode == nil)
  }

  @Test func deletingARoomDismissesItsRelayedGuests() throws {
    let kitchen = try server.addRoom("Kitchen", ["d"])
    let guest = try relay.listen(
      .listener, ["key": JSON(kitchen.saved.keys.listener)], at: kitchen.id.text)
    server.manager.delete(kitchen, reason: "Gone.")
    server.wait(0.5)
    #expect(guest.refusal == "unknown_room" && kitchen.stream.subscriberCount(.pcm) == 0)
  }

  @Test func aCrowdIsSentAwayAFewAtATime() throws {
    let clients = try (0..<250).map { _ in try relay.listen(.host, ["codecs": []]) }
    var hasFinished = false
    relay.relay.drain { hasFinished = true }
    server.wait(5.05)
    #expect(clients.count { $0.closeCode == 1001 } == 100 && !relay.isHealthy && !hasFinished)
    server.wait(15)
    #expect(clients.allSatisfy { $0.closeCode == 1001 } && hasFinished)
  }
}

extension [JSON] {
  /// The outcomes of the results with this id.
  fileprivate func outcomes(of id: Int) -> [String] {
    filter { $0.at("id") == JSON(id) }.map { $0.at("outcome").text ?? "" }
  }
}
