import Core
import Crypto
import Outputs
import Rooms
import Store
import Testing
import Wire

@MainActor @Suite struct HomeTests {
  let server: TestServer
  let kitchen: RoomController
  let study: RoomController
  /// For the server's room and the kitchen.
  let link: HouseholdLink

  init() throws {
    server = try TestServer()
    kitchen = try server.addRoom("Kitchen", ["d"])
    study = try server.addRoom("Study")
    link = try server.households.create(named: "Sam", for: [server.room.id, kitchen.id])
  }

  private func openHome(_ fields: JSON) -> TestClient {
    let client = TestClient(server: server, to: .home)
    client.send("hello", fields.merged(with: ["protocol": 1]))
    return client
  }

  private func column(_ name: String, of home: TestClient) -> [JSON] {
    home.last("home").at("rooms").list.map { $0.at(name) }
  }

  @Test func eachSecretSeesItsOwnRoomsLive() {
    let token = server.join(to: study).token
    let guest = openHome(["token": token])
    let sam = openHome(["key": JSON(link.key), "token": token])
    let admin = openHome(["key": JSON(TestServer.adminKey)])
    #expect(column("name", of: guest) == ["Study"] && column("members", of: guest) == [.null])
    #expect(column("name", of: openHome(["key": "wrong"])) == [])
    #expect(column("mayGroup", of: sam) == [true, false, true])
    #expect(sam.last("home").at("household") == "Sam" && sam.last("home").at("speakers") == .null)
    #expect(
      admin.last("home").at("admin") == true && column("memberCount", of: admin) == [0, 1, 0])
    server.send("play", to: kitchen)
    server.wait(0.2)
    #expect(column("playing", of: sam) == [true, false, false])
    server.wait(5)
    #expect(guest.all("home").count == 1 && guest.ask("play") == "forbidden")
  }

  @Test func aHouseholdLinkControlsAndGroupsItsRoomsOnly() {
    server.send("setOptions", ["locked": true], to: kitchen)
    let sam = server.join(.listener, ["key": JSON(link.key)], to: kitchen)
    #expect(sam.welcome.at("member.role") == "dj" && sam.welcome.at("member.household") == true)
    #expect(sam.ask("group", ["with": JSON(study.id.text)]) == "forbidden")
    #expect(sam.ask("moveMusic", ["to": JSON(study.id.text)]) == "forbidden")
    #expect(sam.ask("setOptions", ["maxVolume": 1]) == "forbidden")
    #expect(sam.ask("group", ["with": JSON(server.room.id.text)]) == "applied")
    #expect(sam.ask("play") == "applied" && server.state.at("playing") == true)
    #expect(server.join(.listener, ["key": JSON(link.key)], to: study).refusal == "forbidden")
    // Nor does a room of the link lead to one that it lacks.
    server.send("group", ["with": JSON(study.id.text)])
    #expect(sam.ask("pause") == "grouped")
    #expect(sam.ask("group", ["with": JSON(server.room.id.text)]) == "forbidden")
  }

  @Test(arguments: [Role.dj, .host])
  func aDeviceHasTheHouseholdsRightsBesideItsOwnRole(role: Role) throws {
    let token = server.join(role).token
    let sam = server.join(.listener, ["key": JSON(link.key), "token": token])
    #expect(sam.ask("group", ["with": JSON(kitchen.id.text)]) == "applied")
    #expect(server.join(.dj, ["token": token]).welcome.at("member.household") == true)
    try server.households.delete(link.id)
    #expect(sam.ask("group", ["with": .null]) == "forbidden")
    #expect(
      server.join(.listener, ["token": token]).welcome.at("member.role").text == role.rawValue)
  }

  @Test func takingARoomOffALinkShutsItsDevicesOutAtOnce() throws {
    let sam = server.join(.listener, ["key": JSON(link.key)], to: kitchen)
    _ = try server.households.change(link.id, name: nil, rooms: [server.room.id])
    server.wait(0.1)
    #expect(sam.refusal == "removed")
    #expect(server.join(.listener, ["key": sam.token], to: kitchen).refusal == "unauthorized")
    let again = try TestServer(restarting: server)
    let back = again.join(.listener, ["key": JSON(link.key), "token": sam.token])
    try again.households.delete(link.id)
    again.wait(0.1)
    #expect(back.refusal == "removed")
    #expect(again.join(.listener, ["key": JSON(link.key)]).refusal == "unauthorized")
  }

  @Test func forgettingARoomDoesNotLiftAMute() throws {
    let guest = server.join()
    server.send("mute", ["member": guest.id])
    server.members.endMembership(of: MemberID(try #require(guest.id.integer)), in: server.room)
    #expect(column("name", of: openHome(["token": guest.token])) == [])
    #expect(server.join(.listener, ["token": guest.token]).welcome.at("member.muted") == true)
  }
}

@MainActor @Suite struct BrowserSpeakerTests {
  let server: TestServer

  init() throws {
    server = try TestServer()
    server.send("play")
  }

  private func connect(_ number: Int = 0, to other: TestServer? = nil) -> TestClient {
    let client = TestClient(server: other ?? server, to: .speakers)
    let identity = JSON("a-secret-of-twenty-letters-\(number)")
    client.send("hello", ["protocol": 1, "speaker": identity, "name": "Tablet", "codecs": ["pcm"]])
    return client
  }

  private func assign(_ speaker: TestClient, to room: RoomController?) throws {
    try server.speakers.assign(MemberID(#require(speaker.id.integer)), to: room?.id)
    server.wait(0.3)
  }

  @Test func itHearsNothingUntilItIsAssignedEvenUnderAClaim() throws {
    let early = connect(1)
    server.send("claimSpeakers")
    let speaker = connect()
    server.wait(2)
    #expect(early.transcript() + speaker.transcript() == ["welcome listener", "welcome listener"])
    try assign(speaker, to: server.room)
    server.join().ask("chat", ["text": "Hello"])
    #expect(speaker.hearing?.track == "a" && speaker.all("chat").isEmpty)
    #expect(speaker.token == .null && speaker.welcome.at("room.listenKey") == .null)
    #expect(speaker.ask("chat", ["text": "Hello"]) == "forbidden")
    #expect(speaker.ask("configure", ["volume": 0.5]) == "applied")
  }

  @Test func itFollowsReassignmentRestartsAndTheDeletionOfItsRoom() throws {
    let kitchen = try server.addRoom("Kitchen", ["d"])
    server.send("play", to: kitchen)
    let speaker = connect()
    try assign(speaker, to: server.room)
    try assign(speaker, to: kitchen)
    #expect(speaker.hearing?.track == "d" && server.state.at("memberCount") == 0)
    let again = try TestServer(restarting: server)
    let back = connect(to: again)
    again.wait(1)
    #expect(back.hearing?.track == "d" && back.id == speaker.id)
    again.manager.delete(try again.registry.room(kitchen.id), reason: "Gone.")
    again.wait(0.1)
    #expect(back.welcome.at("room") == .null && back.refusal == nil)
  }

  @Test func aSecondTabReplacesTheFirst() throws {
    let first = connect()
    try assign(first, to: server.room)
    let second = connect()
    server.wait(0.3)
    #expect(first.refusal == "removed" && second.hearing != nil)
    #expect(server.speakers.listing().list.count == 1)
  }

  @Test func strangersCannotShutAnAssignedSpeakerOut() throws {
    let speaker = connect()
    try assign(speaker, to: server.room)
    speaker.disconnect()
    let strangers = (1...20).map { connect($0) }
    #expect(strangers.count { $0.refusal == "too_many_devices" } == 4)
    #expect(connect().welcome.at("room.name") == "Test")
  }

  @Test func twoDevicesBecomeAPairInOneStep() throws {
    let speakers = [connect(1), connect(2)]
    for speaker in speakers { try assign(speaker, to: server.room) }
    speakers[0].ask("configure", ["volume": 0.5])
    #expect(server.send("pair", ["left": speakers[0].id, "right": speakers[1].id]) == "applied")
    #expect(speakers.map { $0.last("you").at("member.channel") } == ["left", "right"])
    #expect(speakers[1].last("you").at("member.volume") == 0.5)
    #expect(server.send("pair", ["left": speakers[0].id, "right": 99]) == "unknown_member")
  }
}
