import Core
import Posix
import Testing
import Transport
import Wire

@testable import Remote

private func request(_ line: String, defaultLink: String? = "http://box/r/usual#key")
  throws(RemoteError)
  -> RemoteRequest
{
  try RemoteRequest(line.split(separator: " ").map { Path(String($0)) }, defaultLink: defaultLink)
}

@Suite struct RequestTests {
  @Test(arguments: [
    ("83", SeekTarget.position(83)), ("83.5", .position(83.5)), ("1:23", .position(83)),
    ("1:02:03", .position(3723)), ("90:00.5", .position(5400.5)), ("+15", .offset(15)),
    ("-15", .offset(-15)), ("+1:00", .offset(60)),
  ])
  func readsATime(text: String, target: SeekTarget) throws {
    #expect(try request("seek \(text)").action == .once(.seek(target)))
  }

  @Test(arguments: [
    "", "+", "nan", "inf", "1e3", "0x10", "1:60", "1:", ":1", "1.5:00", "1:2:3:4", "+-1", "1:-1",
    "1.2.3", "٣", String(repeating: "9", count: 400),
  ])
  func refusesWhatIsNoTime(text: String) {
    #expect(SeekTarget(text) == nil)
  }

  @Test func readsAnAlarm() throws {
    let line = "alarm 6:45 blue train --album --days sat-mon,wed --volume 30 --for ever"
    guard case .house(.addAlarm(let alarm)) = try request(line).action else {
      throw RemoteError.usage("not an alarm")
    }
    #expect(alarm.query == "blue train" && alarm.kinds == [.album])
    #expect(alarm.fields["days"] == .array(["sat", "sun", "mon", "wed"]))
    #expect(alarm.fields["volume"] == JSON(0.3) && alarm.fields["duration"] == .null)
    #expect(["20", "90s", "2h"].map(HouseCommand.seconds) == [1200, 90, 7200])
  }

  @Test func aHouseholdLinkNamesNoRoom() throws {
    let asked = try request("https://box/music/#key pause --room Kitchen")
    #expect(asked.link.server.url == "https://box/music" && asked.link.roomPath == nil)
    #expect(asked.roomName == "Kitchen")
  }

  @Test func aGivenLinkBeatsTheDefault() throws {
    #expect(try request("http://box/r/given#key play").link.roomPath == "/api/rooms/given")
    #expect(try request("play").link.roomPath == "/api/rooms/usual")
    #expect(throws: RemoteError.self) { try request("play", defaultLink: nil) }
  }

  @Test func flagsGoAnywhereBeforeTwoDashes() throws {
    let add = try request("--json add blue --next --ca-file=ca.pem moon")
    #expect(add.action == .once(.add(Wanted(query: "blue moon", kind: .track), playsNext: true)))
    #expect(add.caFile == Path("ca.pem"))
    #expect(try request("say -- --json -_-").action == .once(.say("--json -_-")))
    #expect(!Arguments.requestsJSON(["say", "--", "--json"].map { Path($0) }))
  }

  @Test(arguments: [
    "", "SECRET", "status SECRET", "seek", "seek 1 2", "seek SECRET", "add", "say", "volume 101",
    "volume +101", "volume 0.5", "search", "play --album", "add --album --track SECRET",
    "undo SECRET", "play --next", "play --SECRET", "play --json=SECRET",
    "play --ca-file", "group", "sleep", "sleep SECRET", "sleep 99999999999999999999", "pair SECRET",
    "alarm", "alarm 24:00", "alarm 7:00 --days SECRET", "alarm 7:00 --days mon-",
    "alarm 7:00 --album",
    "alarm 7:00 --for SECRET", "alarm 7:00 --volume 101", "play --days mon", "household SECRET",
    "rooms SECRET", "alarm 7:00 --track SECRET",
  ])
  func refusesAMistakeWithoutRepeatingIt(line: String) throws {
    let problem = try #require(throws: RemoteError.self) { try request(line) }
    #expect(problem.exitStatus == 2)
    #expect(!problem.message.contains("SECRET"))
  }
}
