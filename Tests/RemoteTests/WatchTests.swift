import Core
import Testing
import Wire

@testable import Remote

private func state(
  entry: Int = 1, playing: Bool = true, position: Double, at instant: Double, seeking: Bool = false,
  action: (serial: Int, type: String)? = nil
) -> JSON {
  [
    "type": "state", "entry": JSON(entry), "track": ["title": JSON("Track \(entry)")],
    "playing": JSON(playing), "position": JSON(position), "at": JSON(instant),
    "seeking": JSON(seeking),
    "action": action.map {
      ["serial": JSON($0.serial), "type": JSON($0.type), "by": ["name": "Ada"]]
    }
      ?? .null,
  ]
}

private func chat(_ ids: Int...) -> JSON {
  let messages: [JSON] = ids.map {
    ["id": JSON($0), "from": ["name": "Ada"], "text": JSON("hi\n\($0)"), "date": JSON(1000 + $0)]
  }
  return ["type": "chat", "messages": .array(messages)]
}

private func transcript(_ messages: JSON...) -> [String] {
  var reporter = EventReporter()
  return messages.flatMap { reporter.reports(on: $0) }.flatMap(\.lines)
}

@Suite struct WatchTests {
  @Test func tellsEachChangeOnceAndCreditsOnlyWhatSomeoneDid() {
    let lines = transcript(
      state(position: 10, at: 100),
      state(position: 15, at: 105),
      state(position: 60, at: 106, seeking: true, action: (1, "seek")),
      state(position: 60, at: 106.1, action: (1, "seek")),
      state(entry: 2, position: 0, at: 120, action: (1, "seek")),
      state(entry: 2, playing: false, position: 5, at: 125, action: (2, "pause")),
      state(entry: 2, playing: false, position: 5, at: 200, action: (2, "pause")),
      state(entry: 2, playing: false, position: 5.5, at: 201, action: (3, "seek")),
      ["type": "something new"])
    #expect(
      lines == [
        "Playing  Track 1  0:10", "Jumped  Track 1  1:00  (by Ada)", "Playing  Track 2  0:00",
        "Paused  Track 2  0:05  (by Ada)", "Jumped  Track 2  0:05  (by Ada)",
      ])
  }

  @Test func aReconnectionBringsAStatusAndOnlyTheChatThatWasMissed() {
    let lines = transcript(
      state(position: 10, at: 100), chat(1), chat(2), ["type": "welcome"],
      state(position: 20, at: 1), chat(1, 2, 3))
    #expect(
      lines == [
        "Playing  Track 1  0:10", "<Ada> hi 1", "<Ada> hi 2", "Playing  Track 1  0:20",
        "<Ada> hi 3",
      ])
  }

  @Test func waitsGrowUntilAConnectionHolds() {
    var reconnection = ReconnectPolicy()
    let outage = RemoteError(code: "unreachable", message: "")
    let waits = [0, 0, 1, 0, 0, 0, 0, 0, 60].map {
      reconnection.wait(after: outage, uptime: .seconds($0))?.seconds
    }
    #expect(waits == [0.25, 0.5, 1, 2, 4, 8, 10, 10, 0.25])
  }

  @Test(arguments: [("30", 30), ("-1", 0.25), ("1e999", 0.25), ("\"soon\"", 0.25)])
  func honoursAUsableRetryAfter(field: String, seconds: Double) throws {
    let answer = try json(#"{"error": {"code": "busy", "retryAfter": \#(field)}}"#)
    var reconnection = ReconnectPolicy()
    let problem = try #require(RemoteError(in: answer))
    #expect(reconnection.wait(after: problem, uptime: .zero)?.seconds == seconds)
  }

  @Test(arguments: [
    "unauthorized", "forbidden", "unknown_room", "removed", "banned", "room_locked",
  ])
  func givesUpOnAFinalRefusal(code: String) {
    var reconnection = ReconnectPolicy()
    let refusal = RemoteError(code: code, message: "", retryAfter: .seconds(1))
    #expect(reconnection.wait(after: refusal, uptime: .zero) == nil)
  }
}
