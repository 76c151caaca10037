import Core
import Crypto
import Rooms
import Runtime
import Store
import Stream
import Testing
import Wire

@testable import Inputs
@testable import Outputs

@MainActor private final class VoiceSocket: SourceDelegate {
  var refusal: Refusal.Code?

  func sourceHasSpace() {}
  func sourceWasEnded(_ refusal: Refusal) { self.refusal = refusal.code }
}

@MainActor @Suite struct TalkOverTests {
  let server: TestServer
  let dj = Caller(key: .dj)

  init() throws { server = try TestServer() }

  private func speak(_ seconds: Double) {
    for _ in 0..<Int(seconds * 25) {
      server.room.addVoice([Int16](repeating: 10_000, count: 2 * 1920))
      server.wait(0.04)
    }
  }

  @Test func aVoiceIsASecondStreamThatLeavesTheMusicAlone() throws {
    server.send("play")
    let listener = server.listen()
    server.wait(1)
    let splice = listener.state.at("splice")
    let began = server.now
    try server.room.beginTalkOver(by: dj, isAnnouncement: false)
    speak(0.4)
    let latecomer = server.listen()
    speak(0.6)
    server.room.endTalkOver()
    server.wait(0.1)
    #expect(abs(try #require(listener.voice.first).due - began - 0.33) < 0.011)
    #expect(listener.voice.count { $0.restarts } == 1 && !latecomer.voice.isEmpty)
    #expect(listener.voice.allSatisfy { $0.due - $0.arrived > 0.3 })
    #expect(abs(try #require(listener.state.at("voice.end").number) - began - 1.37) < 0.011)
    #expect(listener.state.at("splice") == splice)
    server.wait(2)
    #expect(server.state.at("voice") == .null)
  }

  @Test func aVoiceThatStallsGoesOnInTime() throws {
    let listener = server.listen()
    try server.room.beginTalkOver(by: dj, isAnnouncement: false)
    speak(0.4)
    server.wait(1)
    speak(0.4)
    let last = try #require(listener.voice.last)
    #expect((0.25..<0.4).contains(last.end - last.arrived))
  }

  @Test func aBurstDoesNotMakeTheRestLateAndSilenceEndsTheTalk() throws {
    let socket = VoiceSocket()
    let sources = DJSources(
      items: server.liveItems, rooms: server.registry, members: server.members,
      scheduler: server.scheduler)
    let voice = try VoiceSource(
      in: server.room.id, key: server.room.saved.keys.dj, sources: sources, delegate: socket)
    for _ in 0..<25 { try voice.receive(message: [UInt8](repeating: 1, count: 3840)) }
    #expect((0.32..<0.45).contains(server.room.voiceEnd.seconds - server.now))
    server.wait(3.1)
    #expect(socket.refusal == .notAudio)
    voice.connectionClosed()
  }

  @Test func oneDJTalksAtATime() throws {
    func refusal(of caller: Caller) -> Refusal.Code? {
      do { try server.room.beginTalkOver(by: caller, isAnnouncement: false) } catch {
        return error.code
      }
      return nil
    }
    #expect([Caller(key: .listener), dj, dj].map(refusal) == [.forbidden, nil, .liveInProgress])
    speak(0.2)
    server.room.endTalkOver()
    #expect(refusal(of: dj) == nil)
  }

  @Test func theStreamAddressCarriesAnAnnouncementInAPausedRoom() throws {
    server.wait(2)
    let reader = TestReader()
    server.streams.add(reader, to: server.room, withTitles: false)
    try server.room.beginTalkOver(by: dj, isAnnouncement: true)
    server.room.addVoice([Int16](repeating: 10_000, count: 3 * 96_000))
    server.room.endTalkOver()
    server.wait(5)
    #expect(try reader.isLoud(at: [2.1, 2.6, 4, 5.2, 5.8]) == [false, true, true, true, false])
  }

  @Test func outputsWithOneStreamGetTheVoiceOverLoweredMusic() throws {
    try server.room.beginTalkOver(by: dj, isAnnouncement: false)
    speak(1)
    server.room.endTalkOver()
    let talk = try #require(server.room.model.talkOver)
    let voice = [Int16](repeating: 100, count: 1920).withUnsafeBytes { Array($0) }
    let levels = [(-10, nil), (25, voice), (110, nil)].map { (offset: Int, voice: [UInt8]?) in
      var music = [Int16](repeating: 10_002, count: 1920)
      talk.mix(voice, into: &music, packet: StreamGrid.packet(at: talk.splice.start) + offset)
      return music[0]
    }
    #expect(levels == [10_002, 2100, 10_002])
  }
}
