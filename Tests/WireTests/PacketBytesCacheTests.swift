import Core
import Testing
import Wire

@Suite struct PacketBytesCacheTests {
  @Test func aSharedMessageIsTheSameAsOneThatIsWrittenAfresh() {
    var cache = PacketBytesCache()
    var ring = (0..<40).map { [UInt8](repeating: UInt8($0), count: $0 % 7) }
    for round in 0..<200 {
      // Another encoder's packets take the place of the old ones.
      if round % 50 == 49 { ring = ring.map { $0.map { $0 &+ 1 } } }
      let message = AudioMessage(
        codec: .opus, start: .origin, skippedFrames: 0, restarts: false,
        packets: ring.dropFirst(round / 4 % 9).prefix(3 + round % 2), timeline: Timeline())
      var fresh: [UInt8] = []
      var shared: [UInt8] = []
      message.write(to: &fresh)
      message.write(to: &shared, sharing: &cache)
      #expect(shared == fresh)
    }
  }
}
