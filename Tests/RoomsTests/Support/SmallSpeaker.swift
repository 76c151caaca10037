import Core
import Outputs
import Transport
import Wire

/// A Snapcast client that follows the rules in the source of CarlosDerSeher's, for the ESP32:
///
/// - It probes the clock only once it knows the codec, and drops chunks until it has 19 answers.
/// - Its queue holds `bufferMs` of chunks, less two, and is made anew when `bufferMs` changes.
/// - It starts at a chunk's timestamp, and then plays chunk after chunk until it is 2 ms out.
@MainActor
final class SmallSpeaker: ByteStream {
  let canWrite = true
  private(set) var isClosed = false
  private(set) var buffers: Set<Double> = []
  /// The chunks that did not fit into the queue.
  private(set) var overflowCount = 0
  /// How often it fell silent to find its place again.
  private(set) var restartCount = 0
  private(set) var hearing: Mark?
  private(set) var codec: String?
  private let server: TestServer
  private var delegate: (any ByteStreamDelegate)?
  private var buffer = 0.0
  private var answerCount = 0
  /// The server's clock less this one's.
  private var offset = 0.0
  private var queue: [(due: Double, mark: Mark?)] = []
  private var playedUntil: Double?

  init(of server: TestServer, id: String = "a") {
    self.server = server
    delegate = server.snapcast.accept(self, from: "home")
    let hello: JSON = ["ID": JSON(id), "OS": "esp32", "ClientName": "libsnapcast"]
    send(type: 5, Self.bytes(Int32(hello.bytes.count)) + hello.bytes)
  }

  func run(for seconds: Double) {
    for step in 0..<Int(seconds * 100) {
      server.wait(0.01)
      if codec != nil, answerCount < 19 || step % 100 == 0 { send(type: 4, Self.bytes(Int64(0))) }
      play()
    }
  }

  func close() { isClosed = true }

  func write(_ bytes: [UInt8]) {
    // Time also passes outside `run`.
    play()
    var rest = bytes[...]
    while rest.count >= 26 {
      let body = Array(rest.dropFirst(26).prefix(Self.number(Int32.self, in: rest, at: 22)))
      receive(type: Self.number(Int16.self, in: rest, at: 0), body)
      rest.removeFirst(26 + body.count)
    }
  }

  private func receive(type: Int, _ body: [UInt8]) {
    func time() -> Double {
      Double(Self.number(Int32.self, in: body[...], at: 0)) + Double(
        Self.number(Int32.self, in: body[...], at: 4)) / 1e6
    }
    switch type {
    case 1: codec = String(decoding: body.dropFirst(4).prefix(Int(body[0])), as: UTF8.self)
    case 2 where answerCount >= 19:
      let samples = [12, 14].map { Int16(Self.number(Int16.self, in: body[...], at: $0)) }
      guard queue.count < Int((buffer / 0.02).rounded(.up)) - 2 else {
        overflowCount += 1
        return
      }
      queue.append((time() + buffer - offset, Mark(left: samples[0], right: samples[1])))
    case 3:
      let settings = try? JSON(parsing: Array(body.dropFirst(4)), depthLimit: 4)
      let new = (settings?.at("bufferMs").number ?? 0) / 1000
      if new != buffer { queue = [] }
      buffer = new
      buffers.insert(new)
    case 4:
      answerCount += 1
      offset = time() - server.now
    default: break
    }
  }

  private func play() {
    while let end = playedUntil ?? queue.first?.due, end <= server.now {
      guard let chunk = queue.first, abs(chunk.due - end) <= 0.002 else {
        restartCount += 1
        playedUntil = nil
        hearing = nil
        queue.removeAll { $0.due < server.now }
        return
      }
      hearing = queue.removeFirst().mark
      playedUntil = end + 0.02
    }
  }

  /// Every message says that it was sent at time zero.
  private func send(type: UInt8, _ body: [UInt8]) {
    delegate?.streamReceived(
      [type] + repeatElement(0, count: 21) + Self.bytes(Int32(body.count)) + body)
  }

  private static func bytes(_ number: some FixedWidthInteger) -> [UInt8] {
    withUnsafeBytes(of: number.littleEndian, Array.init)
  }

  private static func number<Number: FixedWidthInteger & BitwiseCopyable>(
    _: Number.Type, in bytes: ArraySlice<UInt8>, at offset: Int
  ) -> Int {
    Int(bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Number.self) })
  }
}
