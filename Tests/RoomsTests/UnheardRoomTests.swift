import Core
import Rooms
import Runtime
import Stream
import Testing
import Wire

@MainActor @Suite struct UnheardRoomTests {
  let server: TestServer

  init() throws {
    server = try TestServer()
    for audio in server.library.audio.values { audio.seconds = 120 }
  }

  private func secondsRead(_ track: String) -> Int {
    (server.library.audio[track]?.framesRead ?? 0) / 48_000
  }

  /// Joins, and checks that the listener soon hears exactly what the timeline names.
  private func expectInStep(_ track: String, sourceLocation: SourceLocation = #_sourceLocation)
    throws
  {
    let client = server.listen()
    server.wait(0.1)
    for _ in 0..<30 {
      let instant = StreamGrid.start(ofPacket: StreamGrid.packet(at: server.scheduler.now))
      let position = server.room.stream.timeline.segment(at: instant).position(at: instant)
      let heard = try #require(client.hearing, sourceLocation: sourceLocation)
      #expect(heard.track == track, sourceLocation: sourceLocation)
      #expect(abs(heard.seconds - (position.seconds ?? 0)) < 1e-5, sourceLocation: sourceLocation)
      server.wait(0.02)
    }
    client.disconnect()
  }

  @Test func itDecodesOnlyTheEndOfEachTrackAndKeepsItsTimeline() throws {
    let remote = server.join()
    server.send("play")
    let start = try #require(remote.state.at("splice.start").number)
    server.wait(245)
    #expect(secondsRead("a") < 15 && secondsRead("b") < 15)
    let segment = server.room.stream.timeline.last
    #expect(remote.state.at("track.id") == "c" && abs(segment.start.seconds - start - 240) < 1e-6)
  }

  @Test(arguments: [0.3, 1.7, 60, 109.5, 111, 116, 120.2, 121.5, 170])
  func itsFirstListenerHearsItAtOnce(after seconds: Double) throws {
    server.send("play")
    server.wait(seconds)
    try expectInStep(seconds < 120 ? "a" : "b")
  }

  @Test func listenersMayComeAndGo() throws {
    server.send("play")
    for pause in [20, 0.2, 5, 9.3, 30] {
      server.wait(pause)
      try expectInStep("a")
    }
    #expect(secondsRead("a") < 50)
  }

  @Test func aTrackThatHasFailedMeanwhileGivesWayToTheNext() throws {
    server.send("play")
    server.wait(50)
    server.library.audio["a"]?.failure = { (0, "it has gone") }
    let client = server.listen()
    server.wait(0.5)
    #expect(client.hearing?.track == "b" && client.all("notice").count == 1)
  }

  @Test func aDriveThatGoesIsNoticedWithNobodyListening() {
    let remote = server.join()
    server.send("play")
    server.wait(30)
    server.library.audio["a"]?.availableSeconds = { 0 }
    server.wait(25)
    #expect(remote.state.at("waiting") == true)
  }

  @Test func aDriveThatHasGoneMeanwhileIsWaitedForAtThatPlace() throws {
    server.send("play")
    server.wait(50)
    server.library.audio["a"]?.availableSeconds = { 0 }
    let client = server.listen()
    server.wait(5)
    #expect(client.state.at("waiting") == true)
    server.library.audio["a"]?.availableSeconds = { .infinity }
    server.wait(1.5)
    #expect((48..<52).contains(try #require(client.hearing).seconds))
  }
}
