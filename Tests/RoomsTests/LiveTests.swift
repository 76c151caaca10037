import Audio
import Core
import Posix
import Rooms
import Runtime
import Testing
import Wire

@testable import Inputs

/// An input's pipe, written in real time.
@MainActor
private final class Line {
  let writer = LiveWriter(to: LiveBuffer(), delivery: .pipe)
  private let server: TestServer
  private let input: PipeInput
  private(set) var written = 0.0

  init(_ server: TestServer) throws {
    self.server = server
    input = PipeInput(
      try PipeSetting(Path("Line=unused")), items: server.liveItems, rooms: server.registry,
      scheduler: server.scheduler)
    input.begin(writer.buffer)
  }

  func play(_ seconds: Double) throws {
    let block = [Float](repeating: 0.5, count: 2 * 960)
    for _ in 0..<Int(seconds * 50) {
      server.wait(0.02)
      _ = try writer.write(block, rate: 48_000, now: server.scheduler.now)
      written += 0.02
    }
  }

  /// From the pipe to the ear.
  var delay: Double { written - (server.state.at("position").number ?? 0) }
}

@MainActor @Suite struct LiveTests {
  let server: TestServer

  init() throws {
    server = try TestServer()
    server.send("playInput", ["input": "Line"])
  }

  @Test func anInputTakesTheRoomOverAndTheQueueComesBackWithItsEdits() throws {
    server.send("seek", ["position": 7])
    server.send("play")
    let listener = server.listen()
    let line = try Line(server)
    try line.play(3)
    #expect(
      listener.state.at("track.live") == "input" && listener.state.at("live.holdsRoom") == true)
    #expect(abs(line.delay - 1) < 0.06 && listener.hearing != nil)
    #expect(listener.state.at("stream") == ["lead": 1, "behind": false])
    #expect(server.room.model.snapshot(now: server.scheduler.now).bookmark.isPlaying)
    #expect(server.send("remove", ["entry": 2]) == "applied")
    #expect(server.state.at("upNext.track.id") == ["a", "c"])
    for type in ["next", "previous", "startQuiz"] {
      #expect(server.send(type) == "live_in_progress")
    }

    line.writer.buffer.finish()
    server.wait(2)
    #expect(server.state.at("live") == .null && server.state.at("upNext.track.id") == ["c"])
    #expect(listener.hearing?.track == "a" && (8..<11).contains(listener.hearing?.seconds ?? 0))
  }

  @Test func itCanBePausedAndSoughtAndASeekPastItsEndGoesBackToLive() throws {
    let line = try Line(server)
    try line.play(3)
    let dj = server.join(.dj)
    dj.send("pause")
    try line.play(4)
    dj.send("play")
    try line.play(1)
    #expect(abs(line.delay - 5) < 0.2)
    dj.send("seek", ["position": 0.5])
    try line.play(1)
    #expect(abs(line.delay - 7.5) < 0.2)
    dj.send("seek", ["position": 9999])
    try line.play(1)
    #expect(abs(line.delay - 1) < 0.06)
  }

  @Test func anUnderrunStopsEveryoneAndThenRefills() throws {
    let listener = server.listen()
    let line = try Line(server)
    try line.play(3)
    server.wait(3)
    #expect(listener.hearing == nil && listener.state.at("waitingFor") == "source")
    let stoppedAt = try #require(listener.state.at("position").number)
    try line.play(3)
    #expect(listener.hearing != nil && abs(line.delay - 1) < 0.3)
    #expect(abs(try #require(listener.audio.last { $0.restarts }).position - stoppedAt) < 0.001)
  }

  @Test(arguments: [0.25, 3]) func theDelayIsTheRoomsOptionAndTheSoundIsUnbroken(delay: Double)
    throws
  {
    let listener = server.listen()
    let line = try Line(server)
    try line.play(2)
    server.join(.dj).send("setOptions", ["liveDelay": JSON(delay)])
    try line.play(4)
    let restarts = listener.audio.count { $0.restarts }
    try line.play(4)
    #expect(abs(line.delay - delay) < 0.2 && listener.audio.count { $0.restarts } == restarts)
  }

  @Test func eachTitleShowsWhenItIsHeardAndEntersTheHistory() throws {
    let listener = server.listen()
    let line = try Line(server)
    line.writer.buffer.setTitle(LiveBuffer.Title(line: "Ada - Ebb"))
    try line.play(4)
    line.writer.buffer.setTitle(LiveBuffer.Title(line: "Flow"))
    try line.play(0.5)
    #expect(listener.state.at("track.title") == "Ebb")
    try line.play(2)
    #expect(listener.state.at("track.title") == "Flow")
    #expect(server.room.model.queueScheduler.history.plays.map(\.title) == ["Ada - Ebb", "Flow"])
  }

  @Test func anInputThatWasEndedDoesNotTakeTheRoomStraightBack() throws {
    let line = try Line(server)
    try line.play(2)
    #expect(server.join().ask("endLive") == "forbidden")
    #expect(server.join(.dj).ask("endLive") == "applied")
    try line.play(2)
    #expect(server.state.at("live") == .null)
    #expect(server.send("playInput", ["input": "Phono"]) == "unknown_input")
    server.send("playInput", ["input": "Line"])
    try line.play(1)
    #expect(server.state.at("live.onAir") == true)
  }

  @Test func onlyTheDJWhoseTurnItIsMayGoLive() throws {
    server.send("setOptions", ["mode": "line"])
    server.send("clear")
    let djs = [server.join(.dj), server.join(.dj)]
    for dj in djs {
      dj.ask("joinLine")
      dj.ask("enqueue", ["tracks": ["a"]])
    }
    server.send("next")
    let turn = server.state.at("turn")
    for dj in djs {
      let caller = Caller(MemberID(try #require(dj.id.integer)), role: .dj)
      let isAllowed =
        (try? server.room.model.checkGoingLive(by: caller, now: server.scheduler.now)) != nil
      #expect(turn != .null && isAllowed == (dj.id == turn))
    }
  }
}
