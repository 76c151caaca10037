import Core
import Testing

@testable import Relay

@Suite struct RelayProtocolTests {
  @Test(arguments: 1...20 as ClosedRange<UInt64>)
  func aStreamDeliversEachMessageOnceDespiteLoss(seed: UInt64) {
    var random = SeededRandom(seed: seed)
    var (sender, receiver) = (ReliableStream(), ReliableStream())
    var (sent, received) = ([String](), [String]())
    var (forth, back) = ([Frame](), [Frame]())
    for step in 0..<140 {
      let isTroubled = step < 100
      if isTroubled {
        sent.append("\(step)" + String(repeating: "x", count: step % 40 == 0 ? 300_000 : 3))
        sender.append(sent[step])
      }
      forth += sender.takeFrames(control: .probe(sent: .origin))
      back += receiver.takeFrames(control: .probe(sent: .origin))
      func arriving(_ frames: inout [Frame]) -> [Frame] {
        let count = isTroubled ? Int.random(in: 0...frames.count, using: &random) : frames.count
        defer { frames.removeFirst(count) }
        return frames.prefix(count).filter { _ in
          !isTroubled || Int.random(in: 0..<4, using: &random) > 0
        }
      }
      for frame in arriving(&forth) {
        received += receiver.receive(frame).compactMap(String.init(unpacking:))
      }
      for frame in arriving(&back) { _ = sender.receive(frame) }
    }
    #expect(received == sent && sender.backlog == 0)
  }

  @Test func aMessageThatIsCutShortOrDamagedCausesNoTrap() {
    let updates: [RoomUpdate] = [
      .timelines(music: Timeline(), voice: Timeline()),
      .packets(Timeline().splice, isVoice: false, first: 300, [[1, 2], []]),
      .mp3(began: .origin, offset: 1 << 40, title: "Größe", [3]),
    ]
    let part = ChannelSnapshot(channel: .audio(.opusLow), serial: 7, updates: updates)
    let bytes = DownMessage.snapshot(RoomID("room"), [part]).packed
    #expect(DownMessage(unpacking: bytes[...])?.packed == bytes)
    #expect(bytes.indices.allSatisfy { DownMessage(unpacking: bytes[..<$0]) == nil })
    var random = SeededRandom(seed: 1)
    let refused = (0..<2000).count { _ in
      let damaged = bytes.map {
        Int.random(in: 0..<10, using: &random) == 0 ? .random(in: 0...255, using: &random) : $0
      }
      return DownMessage(unpacking: damaged[...]) == nil
    }
    #expect(refused > 1000)
  }

  @Test(arguments: [Int64.min, -1, 0, 127, 128, .max])
  func numbersComeBackAsTheyWere(number: Int64) {
    #expect(Int64(unpacking: number.packed[...]) == number)
  }

  @Test func anAddressIsShownWithoutItsPassword() {
    let urls = ["host", "nats://a:p@ss@host:1/", "tls://token@[::1]:4222", "[::1]"]
    #expect(urls.map { BrokerAddress($0)?.text } == ["host", "host:1", "[::1]:4222", "[::1]"])
    #expect(
      ["", "ws://host", "host:x", "host:70000", "a b"].allSatisfy { BrokerAddress($0) == nil })
  }
}
