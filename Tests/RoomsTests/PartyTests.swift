import Core
import Crypto
import Rooms
import Store
import Testing
import Wire

@MainActor @Suite struct PartyTests {
  let server: TestServer

  init() throws { server = try TestServer() }

  @Test func aDemotionCountsAtOnceAndOutlastsAReload() {
    let host = server.join(.host)
    let dj = server.join(.dj)
    let tab = server.join(.listener, ["token": dj.token])
    #expect(dj.ask("setRepeat", ["mode": "all"]) == "applied")
    #expect(host.ask("setRole", ["member": dj.id, "role": "listener"]) == "applied")
    for client in [dj, tab] {
      #expect(client.transcript().contains("you listener"))
      #expect(client.ask("setRepeat", ["mode": "off"]) == "forbidden")
    }
    #expect(server.join(.dj, ["token": dj.token]).transcript().first == "welcome listener")
    host.ask("setRole", ["member": dj.id, "role": "dj"])
    #expect(dj.ask("setRepeat", ["mode": "off"]) == "applied")
  }

  @Test func aMutedMemberIsSilentAtOnceAndStillHears() throws {
    let guest = server.listen(.listener, ["name": "Ada"])
    server.send("mute", ["member": guest.id])
    #expect(guest.last("you").at("member.muted") == true)
    #expect(guest.ask("chat", ["text": "Hello"]) == "muted")
    let other = try server.manager.createRoom(named: "Other", options: RoomOptions())
    let elsewhere = server.join(.listener, ["token": guest.token, "name": "Loud"], to: other)
    #expect(elsewhere.welcome.at("member.name") == "Ada")
    #expect(elsewhere.ask("rename", ["name": "Loud"]) == "muted")
    server.send("play")
    server.wait(0.5)
    #expect(guest.hearing?.place == "a 0")
    server.send("mute", ["member": guest.id, "muted": false])
    #expect(guest.ask("chat", ["text": "Hello"]) == "applied")
  }

  @Test func removalClosesEverySocketAndALinkLetsThemBackNoHigher() {
    let dj = server.join(.dj)
    let tab = server.join(.listener, ["token": dj.token])
    server.send("removeMember", ["member": dj.id])
    #expect([dj.refusal, tab.refusal] == ["removed", "removed"])
    #expect(server.state.at("memberCount") == 0)
    #expect(server.join(.listener, ["key": .null, "token": dj.token]).refusal == "removed")
    let back = server.join(.listener, ["token": dj.token])
    #expect(back.id == dj.id && back.transcript().first == "welcome listener")
  }

  @Test func aBanTakesBackChatVotesAndTracks() {
    server.send("setOptions", ["requests": true])
    let pest = server.join(.dj)
    let guest = server.join()
    guest.ask("chat", ["text": "Kind"])
    pest.ask("chat", ["text": "Rude"])
    pest.ask("request", ["track": "d"])
    pest.ask("enqueue", ["tracks": ["e"]])
    #expect(guest.last("requests").at("total") == 1 && guest.state.at("queueLength") == 4)
    server.send("ban", ["member": pest.id])
    #expect(pest.refusal == "banned")
    #expect(guest.last("chat").at("replaces") == true)
    #expect(guest.last("chat").at("messages.text") == ["Kind"])
    #expect(guest.last("requests").at("total") == 0 && guest.state.at("queueLength") == 3)
    #expect(server.join(.host, ["token": pest.token]).refusal == "banned")
    server.send("unban", ["member": pest.id])
    #expect(server.join(.listener, ["token": pest.token]).id == pest.id)
  }

  @Test func aLateJoinerGetsTheLastFiftyLines() {
    for guest in 0..<10 {
      let client = server.join(.listener, ["name": JSON("Guest \(guest)")])
      for line in 0..<6 { client.ask("chat", ["text": JSON("Line \(6 * guest + line)")]) }
    }
    let chat = server.join().last("chat")
    #expect(chat.at("replaces") == true && chat.at("omitted") == 10)
    #expect(chat.at("messages.text").list == (10..<60).map { JSON("Line \($0)") })
    #expect(chat.at("messages.49.from.name") == "Guest 9")
  }

  @Test func aCodeLastsUntilItsTimeOrItsLinkEnds() throws {
    let invitations = server.invitations
    func redeem(_ code: String) -> String {
      do { return try invitations.redeem(code: code, from: "home").model.name } catch {
        return error.code.rawValue
      }
    }
    let code = invitations.code(for: server.room.id).text
    server.wait(14 * 60)
    #expect(redeem(code) == "Test")
    server.wait(61)
    #expect(redeem(code) == "unknown_code")
    let fresh = invitations.code(for: server.room.id).text
    try invitations.replaceLink(of: .listener, in: server.room, by: Caller(key: .host))
    #expect(redeem(fresh) == "unknown_code")
  }

  @Test func anOpenRoomEndsWhenItsTimeIsUp() throws {
    let server = try TestServer { $0.openRoomMinutes = 10 }
    let open = try server.manager.createRoom(named: "Open", options: RoomOptions(), isOpen: true)
    let host = server.join(.host, to: open)
    #expect(host.ask("enqueue", ["tracks": ["a"]]) == "unknown_track")
    server.wait(598)
    #expect(host.refusal == nil)
    server.wait(3)
    #expect(host.refusal == "unknown_room")
    #expect(server.join(.host, to: open).refusal == "unauthorized")
    #expect(server.disk.saved.rooms[open.id].map { $0 == nil } == true)
  }

  /// Makes 1,000 attempts in a second, while the room plays. Returns a listener who was there.
  private func flood(_ attempt: (Int) -> Void) -> TestClient {
    server.send("play")
    let listener = server.listen()
    for index in 0..<1000 {
      attempt(index)
      server.wait(0.001)
    }
    server.wait(1)
    return listener
  }

  @Test(arguments: [("chat", 6...7), ("seek", 199...201)])
  func aFloodOfIntentsIsThrottledForItsSenderAlone(type: String, passing: ClosedRange<Int>) {
    let pest = server.join(.dj)
    let listener = flood { index in
      pest.send(type, ["id": JSON(index), "text": "Hi", "position": JSON(Double(index) / 100)])
    }
    let results = pest.all("result")
    let refused = results.filter { $0.at("error") != .null }
    #expect(results.count == 1000 && passing.contains(1000 - refused.count))
    #expect(refused.allSatisfy { $0.at("error.code") == "rate_limited" })
    #expect(refused.allSatisfy { $0.at("error.retryAfter").rounded >= 1 })
    #expect(listener.hearing != nil && listener.audio.allSatisfy { $0.arrived < $0.due })
    #expect(server.join(.dj).ask(type, ["text": "My turn", "position": 1]) == "applied")
  }

  @Test(arguments: [(true, 120...123), (false, 254...282)])
  func aFloodOfJoinsIsThrottledAndShutsNobodyElseOut(withToken: Bool, passing: ClosedRange<Int>) {
    let known = server.join()
    var passed = 0
    _ = flood { _ in
      let client = server.connect()
      client.isStalled = true
      let hello: JSON = ["protocol": 1, "key": JSON(server.room.saved.keys.listener)]
      client.send("hello", hello.merged(with: ["token": withToken ? known.token : .null]))
      if client.closeCode == nil { passed += 1 }
      client.disconnect()
    }
    #expect(passing.contains(passed))
    #expect(server.join(.listener, ["token": withToken ? .null : known.token]).refusal == nil)
  }

  @Test func inACrowdJoinsAndChatCostEachMemberFewMessages() throws {
    let server = try TestServer { $0.connectionsPerAddress = 2000 }
    let watcher = server.join()
    func stranger() -> TestClient {
      let client = server.connect()
      client.isStalled = true
      client.send("hello", ["protocol": 1, "key": JSON(server.room.saved.keys.listener)])
      return client
    }
    var crowd = (0..<50).map { _ in stranger() }
    server.wait(1)
    let before = watcher.messages.count
    for _ in 0..<249 {
      crowd.append(stranger())
      crowd[crowd.count - 1].send("chat", ["text": JSON(String(repeating: "x", count: 300))])
      server.wait(0.008)
    }
    server.wait(1)
    let sent = watcher.messages.dropFirst(before)
    #expect(watcher.last("tally").at("members") == 300)
    #expect(watcher.last("chat").at("messages.id").list.last == 249)
    // Each second has a tally and twenty lines. Every line and every join would be over 2 MB.
    #expect(sent.count <= 7 && sent.reduce(0) { $0 + $1.bytes.count } < 37_000)
  }
}
