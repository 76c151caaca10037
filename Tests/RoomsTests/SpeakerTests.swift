import Core
import Outputs
import Rooms
import Runtime
import Stream
import Testing
import Wire

@MainActor @Suite struct SpeakerTests {
  private func playingServer(_ codec: SpeakerFormat.Codec?) throws -> TestServer {
    let server = try TestServer(snapcastCodec: codec)
    server.send("claimSpeakers")
    server.send("play")
    return server
  }

  /// How far the start of the speaker's chunk lies behind the room.
  private func lag(of speaker: SmallSpeaker, in room: RoomController, on server: TestServer) throws
    -> Double
  {
    let now = server.scheduler.now
    let position = try #require(room.stream.timeline.segment(at: now).position(at: now).seconds)
    return position - (try #require(speaker.hearing).seconds)
  }

  @Test func aSmallSpeakerPlaysThroughASeekAndAMoveWithoutABreak() throws {
    let server = try playingServer(.pcm)
    let speaker = SmallSpeaker(of: server)
    speaker.run(for: 2)
    #expect((-0.001..<0.021).contains(try lag(of: speaker, in: server.room, on: server)))
    server.send("seek", ["position": 20])
    speaker.run(for: 0.5)
    #expect(speaker.hearing?.place == "a 20")
    #expect((-0.001..<0.021).contains(try lag(of: speaker, in: server.room, on: server)))

    let kitchen = try server.addRoom("Kitchen", ["d"])
    speaker.run(for: 0.1)
    server.send("play", to: kitchen)
    try server.speakers.assign(
      try #require(server.room.model.roster.listing.first).id, to: kitchen.id)
    speaker.run(for: 0.6)
    #expect(speaker.hearing?.track == "d")
    #expect(speaker.buffers == [0.6] && speaker.overflowCount == 0 && speaker.restartCount == 0)
  }

  @Test(arguments: [0.2, -0.5, 0.013])
  func aSmallSpeakerTakesANewDelayWithinItsQueue(delay: Double) throws {
    let server = try playingServer(.pcm)
    let speaker = SmallSpeaker(of: server)
    speaker.run(for: 2)
    let member = try #require(server.room.model.roster.listing.first).id
    server.send("configure", ["member": JSON(member.number), "delay": JSON(delay)])
    speaker.run(for: 2)
    #expect((-0.001..<0.021).contains(try lag(of: speaker, in: server.room, on: server) + delay))
    #expect(speaker.overflowCount == 0)
  }

  @Test func aSmallSpeakerGetsFLACAndIsKeptWhileItWaitsForARoom() throws {
    let speaker = SmallSpeaker(of: try TestServer())
    speaker.run(for: 20)
    #expect(speaker.codec == "flac" && !speaker.isClosed)
  }

  @Test func speakersShareAnEncoderUnlessTheirAudioDiffers() throws {
    let server = try playingServer(.opus)
    var speakers: [SmallSpeaker] = []
    for id in ["a", "b", "c"] {
      speakers.append(SmallSpeaker(of: server, id: id))
      server.wait(0.3)
    }
    #expect(server.encoders.count == 1)
    let member = try #require(server.room.model.roster.listing.first).id
    server.send("configure", ["member": JSON(member.number), "channel": "left"])
    server.send("seek", ["position": 20])
    server.wait(0.5)
    #expect(server.encoders.count == 2 && !speakers.contains { $0.isClosed })
  }
}
