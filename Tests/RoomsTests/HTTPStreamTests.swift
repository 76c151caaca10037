import Core
import Crypto
import Media
import Posix
import Rooms
import Store
import Stream
import TestSupport
import Testing
import Transport
import Wire

@testable import Outputs

/// The far end of an HTTP stream.
@MainActor
final class TestReader: EndlessBody {
  private(set) var isOpen = true
  private(set) var bytes: [UInt8] = []
  var isStalled = false

  func flush() -> Bool { isOpen && !isStalled }
  func write(_ more: [UInt8]) { bytes += more }
  func close() { isOpen = false }

  func isLoud(at seconds: [Double]) throws -> [Bool] {
    let scratch = try Scratch()
    let samples = try decode(scratch.write("stream.mp3", bytes)).readAll()
    return seconds.map { abs(samples[2 * Int($0 * 48_000) + 1]) > 0.1 }
  }

  /// The audio and the titles, if it asked for those.
  var unframed: (audio: [UInt8], titles: [String]) {
    var rest = bytes[...]
    var audio: [UInt8] = []
    var titles: [String] = []
    while true {
      audio += rest.prefix(16_000)
      rest = rest.dropFirst(16_000)
      guard let length = rest.popFirst().map({ 16 * Int($0) }) else { return (audio, titles) }
      if length > 0 {
        titles.append(String(decoding: rest.prefix(length).prefix { $0 != 0 }, as: UTF8.self))
      }
      rest = rest.dropFirst(length)
    }
  }
}

@MainActor @Suite struct HTTPStreamTests {
  let server: TestServer

  init() throws { server = try TestServer() }

  private func open(withTitles: Bool = false) -> TestReader {
    let reader = TestReader()
    server.streams.add(reader, to: server.room, withTitles: withTitles)
    return reader
  }

  private func admission(_ key: String, to room: RoomID? = nil) -> String {
    do {
      return try server.invitations.room(room ?? server.room.id, streamKey: key).model.name
    } catch {
      return error.code.rawValue
    }
  }

  @Test func itIsEndlessThroughAPauseAndSharedByItsReaders() throws {
    server.wait(2)
    let first = open()
    server.send("play")
    server.wait(2.9)
    let second = open()
    server.send("pause")
    server.wait(2.9)
    // Each has had a burst of 2 s, and 24,000 bytes a second since.
    #expect(abs(first.bytes.count - 8 * 24_000) < 10_000)
    #expect(abs(second.bytes.count - 5 * 24_000) < 10_000)
    #expect(first.bytes.suffix(second.bytes.count).elementsEqual(second.bytes))
    #expect(
      second.bytes.starts(with: [0xFF, 0xFB]) && server.room.stream.subscriberCount(.pcm) == 1)

    #expect(try first.isLoud(at: [1, 2.5, 4.5, 5.5, 7]) == [false, true, true, false, false])
  }

  @Test func aQuizsCountInIsSilentThoughItsTwoSplicesComeTogether() throws {
    server.wait(2)
    let reader = open()
    server.send("play")
    server.wait(1)
    server.send("startQuiz")
    server.wait(3.5)
    #expect(try reader.isLoud(at: [2.6, 3.6, 4.6, 5.6]) == [true, false, false, true])
  }

  @Test func titlesFollowTheTrackAndHideAQuizsSongs() {
    let plain = open()
    let titled = open(withTitles: true)
    server.send("setOptions", ["name": "Ada';s room"])
    for intent in ["play", "next", "startQuiz"] {
      server.send(intent)
      server.wait(3)
    }
    #expect(
      titled.unframed.titles == [
        "StreamTitle='Band - Title A';", "StreamTitle='Band - Title B';",
        "StreamTitle='Ada',s room';",
      ])
    #expect(titled.unframed.audio == plain.bytes)
  }

  @Test func aReaderThatStallsIsDroppedAndTheLastToLeaveStopsTheEncoder() {
    let healthy = open()
    let stalled = open()
    stalled.isStalled = true
    server.wait(10)
    stalled.isStalled = false
    server.wait(0.5)
    #expect(stalled.bytes == healthy.bytes)
    stalled.isStalled = true
    server.wait(21)
    #expect(!stalled.isOpen && healthy.isOpen && server.streams.readerCount == 1)
    healthy.close()
    server.wait(0.3)
    #expect(server.room.stream.subscriberCount(.pcm) == 0)
  }

  @Test func itsKeyOpensNothingElseAndNoOtherKeyOpensIt() throws {
    let keys = server.room.saved.keys
    #expect(admission(keys.stream) == "Test")
    #expect(server.join(.listener, ["key": JSON(keys.stream)]).refusal == "unauthorized")
    #expect([keys.host, TestServer.adminKey, ""].allSatisfy { admission($0) == "not_found" })
    let other = try server.manager.createRoom(named: "Other", options: RoomOptions())
    #expect(admission(keys.stream, to: other.id) == "not_found")
  }

  @Test func onlyAHostReplacesItsKey() throws {
    let old = server.room.saved.keys.stream
    #expect(throws: Refusal.self) {
      try server.invitations.replaceStreamKey(of: server.room, by: Caller(key: .dj))
    }
    try server.invitations.replaceStreamKey(of: server.room, by: Caller(key: .host))
    #expect([admission(old), admission(server.room.saved.keys.stream)] == ["not_found", "Test"])
  }

  @Test(arguments: RoomKeys.roles) func replacingALinkReplacesItsKeyToo(role: Role) throws {
    let old = server.room.saved.keys.stream
    try server.invitations.replaceLink(of: role, in: server.room, by: Caller(key: .host))
    #expect(admission(old) == "not_found")
  }

  @Test func aLockedRoomAdmitsNoNewReaderAndADeletedOneEndsThemAll() {
    let reader = open()
    server.send("setOptions", ["locked": true])
    server.wait(1)
    #expect(admission(server.room.saved.keys.stream) == "room_locked" && reader.isOpen)
    server.manager.delete(server.room, reason: "Gone.")
    #expect(!reader.isOpen && server.streams.readerCount == 0)
  }

  @Test func aSpliceIsFadedUnlessItIsSeamless() {
    func rightChannel(isSeamless: Bool) -> [Int16] {
      var playout = Playout(startingAt: StreamGrid.start(ofPacket: 100))
      for (epoch, first) in [(UInt32(1), 100), (2, 105)] {
        var ring = PacketRing(first: first)
        ring.append(repeatElement([UInt8](repeating: UInt8(16 * epoch), count: 3840), count: 20))
        let start = StreamGrid.start(ofPacket: first)
        playout.cut(at: Splice(epoch: epoch, start: start, isSeamless: isSeamless))
        playout.collect(from: ring, since: start, now: start)
      }
      let samples = playout.takeSamples(now: StreamGrid.start(ofPacket: 115))
      return [4000, 4799, 4800, 6000].map { samples[2 * $0 + 1] }
    }
    #expect(rightChannel(isSeamless: false) == [0x1010, 0, 0, 0x2020])
    #expect(rightChannel(isSeamless: true) == [0x1010, 0x1010, 0x2020, 0x2020])
  }
}
