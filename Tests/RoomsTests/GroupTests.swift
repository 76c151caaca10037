import Core
import Crypto
import Rooms
import Runtime
import Store
import Stream
import Testing
import Wire

/// The server's room plays a, b and c. The kitchen has d and e queued.
@MainActor @Suite struct GroupTests {
  let server: TestServer
  let kitchen: RoomController

  init() throws {
    server = try TestServer()
    kitchen = try server.addRoom("Kitchen", ["d", "e"])
    server.send("play")
  }

  @discardableResult private func group(_ room: RoomController, with leader: RoomController?)
    -> String
  {
    server.send("group", ["with": JSON(leader?.id.text)], to: room)
  }

  private func listen(in room: RoomController, as role: Role = .listener) -> TestClient {
    server.join(role, ["codecs": ["pcm"]], to: room)
  }

  private func queue(of room: RoomController) -> String {
    room.queue.entries.map(\.track.text).joined()
  }

  @Test func aFollowerHearsTheSameFramesAndItsLeaderNoSplice() {
    server.send("play", to: kitchen)
    let (here, there) = (server.listen(), listen(in: kitchen))
    server.wait(3)
    let splice = here.state.at("splice")
    #expect(there.hearing?.track == "d" && group(kitchen, with: server.room) == "applied")
    for _ in 0..<20 {
      server.wait(0.02)
      #expect(there.hearing != nil)
    }
    #expect(there.hearing == here.hearing && there.state.at("track.id") == "a")
    #expect(there.state.at("leader.name") == "Test")
    #expect(here.state.at("followers") == [JSON(kitchen.id.text)])
    group(kitchen, with: nil)
    server.wait(0.2)
    #expect(there.hearing == nil && here.hearing?.track == "a")
    #expect(here.state.at("splice") == splice && here.audio.count(where: \.restarts) == 1)
  }

  @Test func aFollowerGoesThroughSeeksAndTrackChangesWithEpochsInOrder() {
    for position in 1...5 { server.send("seek", ["position": JSON(position)], to: kitchen) }
    let (here, there) = (server.listen(), listen(in: kitchen))
    group(kitchen, with: server.room)
    server.send("seek", ["position": 28])
    server.wait(3)
    #expect(there.hearing?.track == "b" && there.hearing == here.hearing)
    server.send("pause")
    server.wait(0.2)
    #expect(there.hearing == nil)
    group(kitchen, with: nil)
    server.send("play", to: kitchen)
    server.wait(0.3)
    #expect(there.hearing?.place == "d 5")
    let epochs = there.all("state").compactMap { $0.at("splice.epoch").integer }
    #expect(epochs == epochs.sorted() && Set(epochs).count == 6)
  }

  @Test func aResumePointFromBeforeTheGroupIsNotBelieved() {
    server.send("play", to: kitchen)
    let before = listen(in: kitchen)
    server.wait(2)
    before.disconnect()
    group(kitchen, with: server.room)
    let resume: JSON = [
      "clock": before.welcome.at("clock"), "epoch": before.state.at("splice.epoch"),
      "from": JSON(server.now + 6),
    ]
    let after = server.join(.listener, ["codecs": ["pcm"], "resume": resume], to: kitchen)
    server.wait(0.3)
    #expect(after.hearing?.track == "a")
  }

  @Test func aGroupCostsNoSecondDecoderOrEncoder() throws {
    server.send("play", to: kitchen)
    let (here, there) = (server.listen(), listen(in: kitchen))
    group(kitchen, with: server.room)
    let (own, shared) = try (
      #require(server.library.audio["d"]), #require(server.library.audio["a"])
    )
    server.wait(2)
    let before = (own: own.framesRead, shared: shared.framesRead)
    server.wait(10)
    #expect(
      own.framesRead == before.own && abs(shared.framesRead - before.shared - 480_000) < 30_000)
    #expect(
      server.room.stream.subscriberCount(.pcm) == 2 && kitchen.stream.subscriberCount(.pcm) == 0)
    #expect(there.hearing == here.hearing)
  }

  @Test func theQueueWaitsAndComesBackPaused() {
    server.send("seek", ["position": 10], to: kitchen)
    server.send("play", to: kitchen)
    group(kitchen, with: server.room)
    let dj = server.join(.dj, to: kitchen)
    #expect(dj.ask("enqueue", ["tracks": ["f"], "start": true]) == "applied")
    kitchen.submitAsServer(.play)
    server.wait(20)
    #expect(dj.state.at("upNext").list.map { $0.at("track.id") } == ["d", "e", "f"])
    group(kitchen, with: nil)
    #expect(dj.transcript().last { $0.hasPrefix("state") }?.hasPrefix("state d 10") == true)
    #expect(dj.state.at("playing") == false && queue(of: kitchen) == "def")
  }

  @Test func aFollowersMembersGainNoRightInTheLeader() {
    let owner = server.join(.dj, ["name": "Ada"])
    owner.ask("enqueue", ["tracks": ["g"]])
    owner.ask("chat", ["text": "Secret"])
    owner.ask("seek", ["position": 3])
    group(kitchen, with: server.room)
    let host = server.join(.host, to: kitchen)
    let steering: [(String, JSON)] = [
      ("pause", [:]), ("next", [:]), ("seek", ["position": 9]), ("playNow", ["tracks": ["f"]]),
      ("scrub", ["position": 1]), ("voteSkip", [:]), ("startQuiz", [:]),
    ]
    for (type, fields) in steering { #expect(host.ask(type, fields) == "grouped") }
    #expect(host.ask("group", ["with": .null]) == "forbidden")
    #expect(host.ask("setGroupVolume", ["volume": 0]) == "forbidden")
    #expect(throws: Refusal.self) {
      try kitchen.model.checkGoingLive(by: Caller(key: .host), now: server.scheduler.now)
    }
    let seen = String(decoding: host.messages.flatMap(\.bytes), as: UTF8.self)
    for secret in ["Ada", "Secret", "Title G", server.room.saved.keys.listener] {
      #expect(seen.utf8.firstRange(of: secret.utf8) == nil)
    }
    #expect(server.state.at("playing") == true && server.state.at("memberCount") == 1)
  }

  @Test func whoeverControlsTheLeaderSteersItFromAFollower() {
    let token = server.join(.dj).token
    group(kitchen, with: server.room)
    let both = server.join(.listener, ["token": token], to: kitchen)
    #expect(both.ask("next") == "applied" && server.state.at("track.id") == "b")
    #expect(server.send("pause", to: kitchen) == "applied" && both.state.at("playing") == false)
  }

  @Test func choosingMusicForAFollowerTakesItOutOfItsGroup() {
    group(kitchen, with: server.room)
    let (here, there) = (server.listen(), listen(in: kitchen))
    #expect(server.send("jump", ["entry": 99], to: kitchen) == "unknown_entry")
    #expect(kitchen.leader != nil)
    #expect(server.send("playNow", ["tracks": ["f"]], to: kitchen) == "applied")
    server.wait(0.3)
    #expect(there.hearing?.track == "f" && here.hearing?.track == "a" && kitchen.leader == nil)
  }

  @Test func groupsStayOneLevelDeepAndRefuseLoops() throws {
    let bath = try server.addRoom("Bath")
    #expect(group(kitchen, with: kitchen) == "group_loop")
    group(bath, with: kitchen)
    group(kitchen, with: server.room)
    #expect(bath.leader === server.room && kitchen.followers.isEmpty)
    #expect(group(server.room, with: bath) == "group_loop")
    #expect(server.send("group", ["with": "nowhere"]) == "unknown_room")
    #expect(server.send("group") == "invalid_field")
    let open = try server.manager.createRoom(named: "Open", options: RoomOptions(), isOpen: true)
    #expect(group(open, with: server.room) == "forbidden")
  }

  @Test func aGroupOutlastsARestartAndNotItsLeader() throws {
    group(kitchen, with: server.room)
    let again = try TestServer(restarting: server)
    let restored = try again.registry.room(kitchen.id)
    let there = again.join(.listener, ["codecs": ["pcm"]], to: restored)
    again.wait(1)
    #expect(there.hearing?.track == "a")
    again.manager.delete(again.room, reason: "Gone.")
    again.wait(0.3)
    #expect(there.hearing == nil && there.refusal == nil)
    #expect(there.state.at("leader") == .null && there.state.at("track.id") == "d")
    #expect(again.disk.saved.rooms[kitchen.id]??.snapshot.leader == nil)
  }

  @Test func theGroupsVolumeKeepsItsBalanceThroughSilenceAndAMaximum() {
    group(kitchen, with: server.room)
    server.send("setOptions", ["volume": 0.8])
    server.send("setOptions", ["volume": 0.4, "maxVolume": 0.45], to: kitchen)
    func volumes(at level: Double) -> [Double] {
      server.send("setGroupVolume", ["volume": JSON(level)], to: kitchen)
      return [server.room, kitchen].map(\.model.options.volume)
    }
    #expect([0, 1, 0.5].map(volumes) == [[0, 0], [1, 0.45], [0.5, 0.25]])
    server.send("setOptions", ["volume": 1], to: kitchen)
    #expect(kitchen.model.options.volume == 0.45)
  }

  @Test func musicMovesWithItsQueuePositionAndFollowers() throws {
    let bath = try server.addRoom("Bath")
    group(bath, with: server.room)
    server.send("next")
    server.send("seek", ["position": 12])
    let (here, there, along) = (server.listen(), listen(in: kitchen), listen(in: bath))
    #expect(server.send("moveMusic", ["to": JSON(kitchen.id.text)]) == "applied")
    server.wait(0.3)
    #expect(there.hearing?.place == "b 12" && along.hearing == there.hearing && here.hearing == nil)
    #expect(queue(of: kitchen) == "abcde" && queue(of: server.room) == "")
    #expect(server.send("moveMusic", ["to": JSON(kitchen.id.text)]) == "empty_queue")
    #expect(server.send("moveMusic", ["to": JSON(kitchen.id.text)], to: bath) == "grouped")
    // A leader that hands its music to a follower leaves the group.
    server.send("moveMusic", ["to": JSON(bath.id.text)], to: kitchen)
    server.wait(0.3)
    #expect(along.hearing?.track == "b" && there.hearing == nil && bath.leader == nil)
  }

  @Test func aMoveThatDoesNotFitChangesNothing() throws {
    let small = try TestServer { $0.queueEntries = 4 }
    let full = try small.addRoom("Full", ["d", "e"])
    #expect(small.send("moveMusic", ["to": JSON(full.id.text)]) == "queue_full")
    #expect(queue(of: small.room) == "abc" && queue(of: full) == "de")
  }

  @Test func aVoiceReachesTheGroupFromItsLeaderAndOneRoomFromAFollower() throws {
    let (here, there) = (server.listen(), listen(in: kitchen))
    group(kitchen, with: server.room)
    func talk(in room: RoomController) throws -> [Bool] {
      let before = [here, there].map(\.voice.count)
      try room.beginTalkOver(by: Caller(key: .dj), isAnnouncement: true)
      room.addVoice([Int16](repeating: 1, count: 9600))
      room.endTalkOver()
      server.wait(0.1)
      let heard = zip([here, there], before).map { client, count in
        client.voice.count > count
          && JSON(client.voice.last?.epoch) == client.state.at("voice.epoch")
      }
      server.wait(2)
      return heard
    }
    #expect(
      try [server.room, kitchen, server.room].map(talk) == [
        [true, true], [false, true], [true, true],
      ])
  }
}
