import Core
import Stream
import Testing

@Suite struct RingCursorTests {
  let splice = Splice(epoch: 1, start: StreamGrid.start(ofPacket: 100), isSeamless: false)
  let opusDelay = StreamGrid.span(ofFrames: 312)

  func ring(_ range: Range<Int>, packetBytes: Int = 320) -> PacketRing {
    var ring = PacketRing(first: range.lowerBound)
    ring.append(range.map { _ in [UInt8](repeating: 0, count: packetBytes) })
    return ring
  }

  func drain(_ cursor: inout RingCursor, _ ring: PacketRing, at packet: Int) -> [PacketRun] {
    let now = StreamGrid.start(ofPacket: packet)
    var runs: [PacketRun] = []
    while let run = cursor.take(from: ring, splice: splice, now: now, horizon: now + .seconds(7)) {
      runs.append(run)
    }
    return runs
  }

  @Test func messagesStartShortAndGrowToTheHorizon() {
    var cursor = RingCursor(codec: .opus)
    let runs = drain(&cursor, ring(100..<600), at: 95)
    #expect(runs.map(\.packets.count) == [8, 16, 32, 64, 75, 75, 75])
    #expect(runs.map(\.restarts) == [true] + repeatElement(false, count: 6))
    #expect(runs[0].start == splice.start - opusDelay && runs[0].skippedFrames == 312)
    #expect(runs[1].start == runs[0].start + .milliseconds(160))
  }

  @Test func inACrowdTheFirstMessageOutlastsTheWaitForTheNext() {
    var cursor = RingCursor(codec: .opus)
    let first = cursor.take(
      from: ring(100..<600), splice: splice, now: splice.start, horizon: splice.start + .seconds(7),
      round: .milliseconds(400))
    #expect(first?.packets.count == 40 && first?.followsGap == false)
  }

  @Test func aLateJoinerGetsPreRoll() {
    var cursor = RingCursor(codec: .opus)
    let first = drain(&cursor, ring(195..<600), at: 200)[0]
    #expect(first.skippedFrames == 4 * 960 + 312)
    #expect(
      first.start + StreamGrid.span(ofFrames: first.skippedFrames)
        == StreamGrid.start(ofPacket: 204))
  }

  @Test func aListenerWhoFallsBehindSkipsToThePresent() {
    var cursor = RingCursor(codec: .pcm)
    _ = drain(&cursor, ring(100..<200), at: 100)
    let first = drain(&cursor, ring(995..<1100), at: 1000)[0]
    #expect(first.restarts && first.followsGap && first.start == StreamGrid.start(ofPacket: 1004))
  }

  @Test(
    arguments: [(1, 400, 400), (0, 400, 204), (1, 150, 204), (1, 1 << 40, 204)]
      as [(UInt32, Int, Int)])
  func aResumeCountsOnlyInThisEpochAndWithinReach(epoch: UInt32, from: Int, expected: Int) {
    var cursor = RingCursor(codec: .pcm, resuming: epoch, from: StreamGrid.start(ofPacket: from))
    #expect(
      drain(&cursor, ring(195..<600), at: 200)[0].start == StreamGrid.start(ofPacket: expected))
  }

  @Test func pcmMessagesAreCappedInBytes() {
    var cursor = RingCursor(codec: .pcm)
    #expect(
      drain(&cursor, ring(100..<600, packetBytes: 3840), at: 100).map(\.packets.count).max() == 12)
  }
}
