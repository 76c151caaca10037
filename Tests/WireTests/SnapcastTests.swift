import Core
import Testing
import Wire

@Suite struct SnapcastTests {
  static func bytes(_ number: some FixedWidthInteger) -> [UInt8] {
    withUnsafeBytes(of: number.littleEndian) { Array($0) }
  }

  static func message(type: UInt16, seconds: Int32 = 0, body: [UInt8]) -> [UInt8] {
    let parts: [[UInt8]] = [
      bytes(type), [7, 0, 0, 0], bytes(seconds), bytes(seconds), bytes(Int64(0)),
      bytes(UInt32(body.count)), body,
    ]
    return parts.flatMap(\.self)
  }

  static func json(type: UInt16, _ text: String) -> [UInt8] {
    message(type: type, body: bytes(UInt32(text.utf8.count)) + text.utf8)
  }

  @Test func requestsAreReadHoweverTheyAreCut() throws {
    let stream =
      Self.json(type: 5, #"{"ID":"a","HostName":"den\u001b","Instance":2}"#)
      + Self.message(type: 4, seconds: -3, body: Self.bytes(Int64(0)))
      + Self.json(type: 7, #"{"volume":40,"muted":false}"#)
    var reader = SnapcastReader(limits: Limits())
    #expect(
      try stream.flatMap { try reader.read([$0]) } == [
        .hello(id: 7, identity: "a#2", name: "den 2"),
        .time(id: 7, sent: .microseconds(-3_000_003)), .volume(0.4),
      ])
  }

  @Test(arguments: [
    json(type: 5, "{"), json(type: 5, "{}"), message(type: 5, body: [255, 255, 255, 255]),
    message(type: 5, body: []),
    message(type: 2, body: []), [UInt8](repeating: 255, count: 26),
  ])
  func malformedMessagesAreRefused(bytes: [UInt8]) {
    var reader = SnapcastReader(limits: Limits())
    #expect(throws: Refusal.self) { try reader.read(bytes) }
  }

  @Test func aClockReplyHoldsTheOneWayDifference() {
    var output: [UInt8] = []
    var writer = SnapcastWriter()
    writer.write(
      .time(refersTo: 7, sent: .milliseconds(1_002_000_250), received: .origin), to: &output,
      now: .origin)
    #expect(output.prefix(6) == [4, 0, 0, 0, 7, 0])
    #expect(Array(output.suffix(8)) == Self.bytes(Int32(-1001)) + Self.bytes(Int32(750_000)))
  }
}
