import Core
import Rooms
import Runtime
import Store
import Stream
import Testing
import Wire

@MainActor @Suite struct SleepTests {
  let server: TestServer

  init() throws {
    server = try TestServer()
    server.send("play")
  }

  private var level: Double { server.room.fade?.level(at: server.scheduler.now) ?? 1 }

  @Test func itFadesOutAndPausesOnTime() {
    let listener = server.listen()
    server.send("sleep", ["after": 40])
    server.wait(9.9)
    #expect(level == 1 && listener.state.at("fade.to") == 0)
    server.wait(15)
    #expect(abs(level - 0.5) < 0.01)
    server.wait(14.9)
    #expect(listener.hearing != nil)
    server.wait(0.15)
    #expect(listener.hearing == nil && level == 0 && listener.state.at("sleep") == .null)
    server.wait(2)
    #expect(listener.state.at("fade") == .null && listener.state.at("options.volume") == 1)
  }

  @Test func itCanBeCancelledInMidFade() {
    server.send("sleep", ["after": 5])
    server.wait(3)
    #expect(server.send("sleep", ["after": .null]) == "applied" && level == 1)
    server.wait(5)
    #expect(server.state.at("playing") == true && server.send("sleep") == "invalid_field")
  }

  @Test func itFollowsTheEndOfTheTrackThroughSeeks() throws {
    server.send("sleep", ["endOfTrack": true])
    server.send("seek", ["position": 28])
    server.wait(1)
    #expect(level < 0.5)
    server.send("seek", ["position": 20])
    server.wait(5)
    #expect(level == 1 && server.state.at("playing") == true)
    server.wait(6)
    #expect(server.state.at("playing") == false && server.state.at("track.id") == "b")
    #expect(try #require(server.state.at("position").number) < 0.03)
  }

  @Test(arguments: [["after": 3], ["endOfTrack": true]] as [JSON])
  func aFollowerLeavesItsGroupAndTheOthersPlayOn(fields: JSON) throws {
    let bedroom = try server.addRoom("Bedroom")
    server.send("group", ["with": JSON(server.room.id.text)], to: bedroom)
    server.send("sleep", fields, to: bedroom)
    server.send("seek", ["position": 27])
    server.wait(2)
    #expect(bedroom.leader != nil && bedroom.fade != nil && server.room.fade == nil)
    server.wait(1.5)
    #expect(bedroom.leader == nil && server.state.at("playing") == true)
  }

  @Test func aTimerMovesWithTheMusic() throws {
    let hall = try server.addRoom("Hall")
    server.send("sleep", ["after": 5])
    server.send("moveMusic", ["to": JSON(hall.id.text)])
    #expect(server.room.model.sleep == nil && hall.stream.timeline.last.isPlaying)
    server.wait(5)
    #expect(!hall.stream.timeline.last.isPlaying)
  }

  @Test func aFollowerWhoseTimeRanOutDuringARestartStaysOut() throws {
    let bedroom = try server.addRoom("Bedroom")
    server.send("group", ["with": JSON(server.room.id.text)], to: bedroom)
    server.send("sleep", ["after": 1], to: bedroom)
    let again = try TestServer(restarting: server)
    again.wait(2)
    #expect(try again.registry.room(bedroom.id).leader == nil)
  }

  @Test func aLeadersFadeIsHeardInItsFollowers() throws {
    let hall = try server.addRoom("Hall")
    server.send("group", ["with": JSON(server.room.id.text)], to: hall)
    let listener = server.join(to: hall)
    server.send("sleep", ["after": 3])
    #expect(listener.state.at("fade") == server.state.at("fade") && hall.fade != nil)
  }
}

@MainActor @Suite struct AlarmTests {
  /// Noon UTC on the Fridays before Europe's clocks change in 2030.
  private static let beforeSpring = 1_901_016_000
  private static let beforeAutumn = 1_919_160_000

  @discardableResult private func set(_ fields: JSON, on server: TestServer, id: String? = nil)
    throws
    -> Alarm
  {
    var result: Result<Alarm, Refusal>?
    try server.alarms.set(id, in: server.room, to: AlarmChange(Fields(fields))) { result = $0 }
    return try #require(result).get()
  }

  /// A server whose date is a minute before noon UTC, with an alarm for then that plays d and e.
  private func ringingSoon(_ fields: JSON = [:]) throws -> TestServer {
    let server = try TestServer()
    server.scheduler.setDate(Self.beforeSpring - 60)
    let usual: JSON = ["time": "12:00", "timeZone": "UTC", "music": ["kind": "album", "id": "de"]]
    try set(usual.merged(with: fields), on: server)
    return server
  }

  private func rings(_ server: TestServer) -> Int {
    server.log.lines.count { $0.hasPrefix("alarm_rang") }
  }

  /// The hours after `start` at which an alarm rings in three days. The server restarts after each ring.
  private func hoursOfRinging(_ time: JSON, from start: Int, days: JSON = .null) throws -> [Double]
  {
    var server = try TestServer()
    server.scheduler.setDate(start)
    try set(["time": time, "timeZone": "Europe/Berlin", "days": days], on: server)
    var hours: [Double] = []
    while server.scheduler.secondsSince1970 < start + 72 * 3600 {
      server.scheduler.freeze(for: .seconds(59))
      server.wait(1)
      guard rings(server) > 0 else { continue }
      hours.append(Double((server.scheduler.secondsSince1970 - start) / 300) / 12)
      server.send("pause")
      server = try TestServer(restarting: server)
    }
    return hours
  }

  @Test func anAlarmRingsOnceADayThroughBothChangesOfTheClocksAndRestarts() throws {
    #expect(try hoursOfRinging("07:00", from: Self.beforeSpring) == [18, 41, 65])
    #expect(try hoursOfRinging("07:00", from: Self.beforeAutumn) == [17, 42, 66])
    // There is no 02:30 on the Sunday in spring, and there are two in autumn.
    #expect(try hoursOfRinging("02:30", from: Self.beforeSpring) == [13.5, 37.5, 60.5])
    #expect(try hoursOfRinging("02:30", from: Self.beforeAutumn) == [12.5, 36.5, 61.5])
  }

  @Test func daysAreLocalOnesAndNoneMeansOnce() throws {
    #expect(try hoursOfRinging("00:30", from: Self.beforeSpring, days: ["sun"]) == [35.5])
    #expect(try hoursOfRinging("00:30", from: Self.beforeSpring, days: []) == [11.5])
  }

  @Test(arguments: [90, 180, 3600, 86_400 + 90, -86_400 + 90, 400 * 86_400 + 90])
  func aJumpOfTheDateRingsNothing(seconds: Int) throws {
    let server = try ringingSoon()
    server.wait(2)
    server.scheduler.setDate(server.scheduler.secondsSince1970 + seconds)
    server.wait(400)
    let again = try TestServer(restarting: server)
    again.wait(2)
    #expect(rings(server) + rings(again) == 0)
  }

  @Test func aDateThatIsPutBackDoesNotRingItAgain() throws {
    let server = try ringingSoon()
    server.wait(61)
    server.send("pause")
    server.scheduler.setDate(Self.beforeSpring - 120)
    server.wait(300)
    #expect(rings(server) == 1)
  }

  @Test(arguments: [(120, 1), (600, 0)])
  func aRestartAcrossTheTimeRingsOnlyIfItIsShort(late: Int, expected: Int) throws {
    let server = try ringingSoon()
    server.wait(1)
    server.scheduler.setDate(Self.beforeSpring + late)
    let again = try TestServer(restarting: server)
    again.wait(2)
    #expect(rings(again) == expected)
  }

  @Test func anAlarmThatIsSetForAMomentAgoWaitsForTomorrow() throws {
    let server = try ringingSoon(["time": "11:58"])
    server.wait(120)
    #expect(rings(server) == 0)
    #expect(server.alarms.nextDate(in: server.room.id) == Self.beforeSpring + 86_400 - 120)
  }

  @Test func itRisesToItsVolumeInItsOwnRoomAndThenSleeps() throws {
    let server = try ringingSoon(["volume": 0.9, "duration": 70])
    let nursery = try server.addRoom("Nursery")
    server.send("group", ["with": JSON(server.room.id.text)], to: nursery)
    server.send("setOptions", ["maxVolume": 0.6, "volume": 0])
    let listener = server.listen()
    server.wait(62)
    #expect(listener.hearing?.track == "d" && nursery.leader == nil)
    #expect(listener.state.at("options.volume") == 0.6 && listener.state.at("fade.from") == 0.2)
    #expect(server.room.queue.entries.map(\.track.text).joined() == "adebc")
    server.wait(70)
    #expect(listener.state.at("playing") == false && rings(server) == 1)
  }

  @Test(arguments: ["gone", "broken", "stalled", "empty"])
  func itFallsBackToTheLibrary(fault: String) throws {
    let server = try ringingSoon(
      fault == "empty" ? ["music": ["kind": "playlist", "id": ""]] : [:])
    server.library.missing = ["gone": ["album"], "broken": ["d", "e"]][fault] ?? []
    if fault == "stalled" { server.library.audio["d"]?.availableSeconds = { 0 } }
    server.wait(80)
    #expect(server.state.at("track.id") == "h" && server.state.at("playing") == true)
    #expect(server.log.lines.count { $0.hasPrefix("alarm_failed") } == 1)
  }

  @Test(arguments: ["pause", "playNow"])
  func anAlarmsTimeDoesNotEndWhatAPersonPlays(intent: String) throws {
    let server = try ringingSoon(["duration": 60])
    server.wait(65)
    server.send(intent, ["tracks": ["f", "g", "h"]])
    server.send("play")
    server.wait(70)
    #expect(server.state.at("playing") == true)
  }

  @Test func whatAnAlarmLeavesUnplayedDoesNotPileUp() throws {
    let server = try ringingSoon(["duration": .null])
    try set(
      [
        "time": "12:01", "timeZone": "UTC", "music": ["kind": "album", "id": "fgh"], "duration": 60,
      ],
      on: server)
    server.wait(65)
    server.send("pause")
    server.wait(60)
    #expect(server.room.queue.entries.map(\.track.text).joined() == "adfghbc")
    server.send("seek", ["position": 0])
    server.wait(60)
    #expect(server.room.queue.entries.map(\.track.text).joined() == "adfgbc")
  }

  @Test func whoeverStopsAnAlarmIsLeftInPeace() throws {
    let server = try ringingSoon()
    server.library.audio["d"]?.availableSeconds = { 0 }
    server.wait(63)
    server.send("pause")
    server.wait(60)
    #expect(server.state.at("playing") == false && rings(server) == 1)
  }

  @Test(
    arguments: [
      [:], ["time": "24:00"], ["time": "7:5"], ["time": "-1:00"],
      ["time": "7:00", "days": ["monday"]],
      ["time": "7:00", "timeZone": "Mars/Base"],
      ["time": "7:00", "timeZone": "../../../etc/localtime"],
      ["time": "7:00", "timeZone": "Europe"], ["time": "7:00", "duration": 1],
      ["time": "7:00", "music": ["kind": "album"]],
    ] as [JSON])
  func aMistakeIsRefused(fields: JSON) throws {
    let server = try TestServer()
    #expect(
      try #require(throws: Refusal.self) { try set(fields, on: server) }.code == .invalidField)
  }

  @Test func aRoomsAlarmsAreLimitedAndGoWithIt() throws {
    let server = try TestServer()
    for _ in 0..<Alarm.maxPerRoom { try set(["time": "7:00"], on: server) }
    #expect(throws: Refusal.self) { try set(["time": "7:00"], on: server) }
    server.manager.delete(server.room, reason: "Gone.")
    server.wait(0.1)
    #expect(server.disk.saved.alarms.values.allSatisfy { $0 == nil })
  }
}
