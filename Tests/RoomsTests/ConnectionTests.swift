import Core
import Outputs
import Rooms
import Runtime
import Store
import Stream
import Testing
import Transport
import Wire

@MainActor @Suite struct ConnectionTests {
  let server: TestServer

  init() throws { server = try TestServer() }

  @Test func aJoinBringsTheRoomMostUrgentFirst() {
    server.send("play")
    let client = server.listen(.dj)
    #expect(
      client.transcript() == [
        "welcome dj", "state a 0 playing", "members 1", "audio", "tally", "queue", "requests",
        "chat", "votes", "audio",
      ])
    #expect(client.state.at("stream") == ["lead": 8.2, "behind": false])
  }

  @Test(arguments: ["opus", "pcm"]) func audioComesUnbrokenAndWellAhead(codec: String) {
    let client = server.join(.listener, ["codecs": ["unheard-of", JSON(codec)]])
    #expect(client.welcome.at("codec") == JSON(codec))
    server.send("play")
    server.wait(3)
    let audio = client.audio
    #expect(audio.map(\.restarts) == [true] + audio.dropFirst().map { _ in false })
    #expect(zip(audio, audio.dropFirst()).allSatisfy { abs($0.end - $1.due) < 1e-6 })
    #expect(audio[0].position == 0 && audio[0].end - audio[0].due <= 0.2)
    #expect(audio[audio.count - 1].end - server.now > 6)
  }

  @Test func aMemberWithoutAudioGetsAPositionEverySecond() {
    server.send("play")
    let client = server.join()
    _ = client.transcript()
    server.wait(3)
    #expect(client.transcript() == ["position", "position", "position"])
    let origins = client.all("position").map {
      ($0.at("at").number ?? 0) - ($0.at("position").number ?? 0)
    }
    #expect(origins.allSatisfy { abs($0 - origins[0]) < 1e-6 })
  }

  @Test(
    arguments: [
      (["key": .null], "unauthorized"), (["key": "guess"], "unauthorized"),
      (["protocol": 2], "unsupported_protocol"),
    ] as [(JSON, String)]) func aWrongHelloGetsNoStateAndNoAudio(hello: JSON, code: String)
  {
    server.send("play")
    #expect(server.listen(.listener, hello).transcript() == ["error \(code)", "close 1008"])
  }

  @Test func aSocketMustStartWithAHelloAndInTime() {
    let eager = server.connect()
    eager.send("play")
    #expect(eager.transcript() == ["error hello_required", "close 1008"])
    let silent = server.connect()
    silent.missHelloDeadline()
    #expect(silent.transcript() == ["error hello_required", "close 1008"])
  }

  @Test func badMessagesGetErrorsAndTheSocketLivesOn() {
    let client = server.join(.dj)
    _ = client.transcript()
    client.send(text: Array("{".utf8))
    client.send(text: Array("{}".utf8), as: .binary)
    client.send("x")
    client.send("seek", ["position": -1, "id": "mine"])
    client.send("time", ["sent": 7])
    #expect(
      client.transcript() == [
        "error invalid_json", "error invalid_json", "error unknown_type", "result invalid_field",
        "time",
      ])
  }

  @Test func aTokenKeepsItsNameAndItsRoleInEachRoom() throws {
    let first = server.join(.dj, ["name": " Ada\u{1B} "])
    #expect(first.welcome.at("member.name") == "Ada")
    let again = server.join(.listener, ["key": .null, "token": first.token])
    #expect(again.welcome.at("member") == first.welcome.at("member"))
    #expect(again.last("members").at("count") == 1)
    let other = try server.manager.createRoom(named: "Other", options: RoomOptions())
    let elsewhere = server.join(.listener, ["token": first.token], to: other).welcome.at("member")
    #expect([elsewhere.at("name"), elsewhere.at("role")] == ["Ada", "listener"])
  }

  @Test func aHundredReconnectsLeaveOneMember() {
    let first = server.join()
    var clients = [first]
    for count in 0..<100 {
      // Every other old socket is left open, as when a phone changes network.
      if count % 2 == 1 { clients[count].disconnect() }
      clients.append(server.join(.listener, ["token": first.token]))
    }
    #expect(clients.allSatisfy { $0.id == first.id && $0.token == first.token })
    #expect(server.state.at("memberCount") == 1)
  }

  @Test func aReconnectResumesWhereItsAudioEnds() {
    server.send("play")
    let first = server.listen()
    server.wait(2)
    let from = server.now + 4
    let resume: JSON = [
      "clock": first.welcome.at("clock"), "epoch": first.state.at("splice.epoch"),
      "from": JSON(from),
    ]
    #expect(abs(server.listen(.listener, ["resume": resume]).audio[0].due - from) <= 0.02)
    let stale = resume.merged(with: ["clock": "an earlier run"])
    #expect(server.listen(.listener, ["resume": stale]).audio[0].due - server.now < 0.1)
  }

  @Test func aFullRoomRefusesPolitely() throws {
    let server = try TestServer { $0.listenersPerRoom = 1 }
    let first = server.join()
    #expect(server.join().transcript() == ["error room_full", "close 1008"])
    first.disconnect()
    #expect(server.join().refusal == nil)
  }

  @Test func aListenerWhoStallsGetsOnlyThePresentOnWaking() {
    server.send("play")
    let client = server.listen()
    client.isStalled = true
    _ = client.transcript()
    for position in [20, 5, 10] {
      server.send("seek", ["position": JSON(position)])
      server.wait(1)
    }
    client.isStalled = false
    server.wait(0.2)
    #expect(client.transcript().filter { $0.hasPrefix("state") } == ["state a 11 playing"])
    #expect(client.hearing?.place == "a 11")
    #expect(server.sockets.feeds.lateMessageCount == 1)
  }

  @Test func aClientThatLetsAnswersPileUpIsClosed() {
    let client = server.join()
    client.isStalled = true
    for _ in 0..<1000 { client.send("x") }
    #expect(client.closeCode == nil)
    for _ in 0..<3000 where client.closeCode == nil { client.send("x") }
    #expect(client.closeCode == 1008)
  }

  @Test func aCodecIsEncodedOnlyWhileSomeoneTakesIt() {
    server.send("play")
    let client = server.join(.listener, ["codecs": ["opus-low"]])
    #expect(Codec.allCases.map(server.room.stream.subscriberCount) == [0, 0, 1])
    client.send("listen", ["codecs": ["pcm"]])
    server.wait(0.2)
    #expect(Codec.allCases.map(server.room.stream.subscriberCount) == [1, 0, 0])
    #expect(client.hearing?.place == "a 0")
    client.disconnect()
    #expect(server.room.stream.trim(before: 0).isEmpty)
  }

  @Test func aFullDiskIsNamedButKeepsNobodyOutAndLosesNothing() {
    server.disk.isFull = true
    let dj = server.join(.dj)
    #expect(dj.ask("setRepeat", ["mode": "all"]) == "storage_failed")
    server.disk.isFull = false
    server.wait(1.1)
    #expect(server.disk.saved.rooms[server.room.id]??.snapshot.bookmark.queue.repeatMode == .all)
    #expect(server.log.lines.suffix(2).map { $0.prefix(11) } == ["storage_fai", "storage_rec"])
  }
}
