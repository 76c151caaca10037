import Core
import Outputs
import Runtime
import Transport
import Wire

/// A binary message, as docs/protocol.md lays it out.
struct AudioReceived {
  let restarts: Bool
  let epoch: Int
  /// When its first frame after the pre-roll is to be heard.
  let due: Double
  let end: Double
  let position: Double
  let entry: Int
  let arrived: Double
  /// The first frame of each packet. Only PCM has them.
  let marks: [Mark?]

  init(_ bytes: [UInt8], arrived: Double) {
    func load<Value: BitwiseCopyable>(_ offset: Int, _ type: Value.Type) -> Value {
      bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: type) }
    }
    let count = Int(load(30, UInt16.self))
    restarts = bytes[2] == 1
    epoch = Int(load(4, UInt32.self))
    due = load(8, Double.self) + Double(load(28, UInt16.self)) / 48_000
    end = load(8, Double.self) + 0.02 * Double(count)
    position = load(16, Double.self)
    entry = Int(load(24, UInt32.self))
    self.arrived = arrived
    marks = (0..<(bytes[1] == 0 ? count : 0)).map { packet in
      Mark(left: load(34 + 3842 * packet, Int16.self), right: load(36 + 3842 * packet, Int16.self))
    }
  }
}

/// The far end of a WebSocket. It keeps what it is sent, and plays PCM as a page would.
@MainActor
final class TestClient: MessageSocket {
  private(set) var messages: [JSON] = []
  private(set) var audio: [AudioReceived] = []
  private(set) var voice: [AudioReceived] = []
  private(set) var closeCode: Int?
  /// By packet number. A packet of silence is nil inside.
  private(set) var scheduled: [Int: Mark?] = [:]
  /// While this is set it reads nothing.
  var isStalled = false {
    didSet { if !isStalled { requestWrite() } }
  }
  /// Kept, as the scheduler does not keep the server alive.
  private let server: TestServer
  /// In each direction.
  private let latency: TimeSpan
  private var delegate: (any WebSocketDelegate)?
  private var isWriteDue = false
  private var inFlight: [any Timer] = []
  private var lines: [String] = []
  private var lastID = 0

  convenience init(
    server: TestServer, to destination: WebSocketOutput.Destination, latency: Double = 0
  ) {
    self.init(server: server, latency: latency) {
      server.sockets.accept($0, to: destination, from: "home")
    }
  }

  init(server: TestServer, latency: Double, accept: (TestClient) -> any WebSocketDelegate) {
    self.server = server
    self.latency = TimeSpan(seconds: latency) ?? .zero
    delegate = accept(self)
  }

  var welcome: JSON { last("welcome") }
  var id: JSON { welcome.at("member.id") }
  var token: JSON { welcome.at("token") }
  var state: JSON { last("state") }
  /// The code of the error with which the server closed the socket.
  var refusal: String? { closeCode == nil ? nil : last("error").at("error.code").text }
  /// What it is playing now.
  var hearing: Mark? { scheduled[StreamGrid.packet(at: server.scheduler.now)] ?? nil }

  func all(_ type: String) -> [JSON] { messages.filter { $0.at("type").text == type } }
  func last(_ type: String) -> JSON { messages.last { $0.at("type").text == type } ?? .null }

  /// A line for each message since the last call. A run of audio messages is one line.
  func transcript() -> [String] { exchange(&lines, with: []) }

  func send(_ type: String, _ fields: JSON = [:]) {
    send(text: fields.merged(with: ["type": JSON(type)]).bytes)
  }

  func send(text: [UInt8], as kind: WebSocket.Kind = .text) {
    afterLatency { [self] in if closeCode == nil { delegate?.socketReceived(text, as: kind) } }
    server.scheduler.runJobs()
  }

  /// Sends an intent and waits for its result. Returns the outcome, or the error's code.
  @discardableResult func ask(_ type: String, _ fields: JSON = [:]) -> String {
    lastID += 1
    let id = JSON("\(ObjectIdentifier(self).hashValue) \(lastID)")
    send(type, fields.merged(with: ["id": id]))
    for _ in 0..<100 {
      if let result = messages.last(where: { $0.at("id") == id }) {
        return Self.outcome(of: result)
      }
      server.wait(0.02)
    }
    return "unanswered"
  }

  func disconnect() {
    let closing = delegate.take()
    closing?.socketClosed()
    server.scheduler.runJobs()
  }

  func missHelloDeadline() {
    delegate?.socketWasNotGreeted()
    server.scheduler.runJobs()
  }

  static func outcome(of result: JSON) -> String {
    result.at("error.code").text ?? result.at("outcome").text ?? ""
  }

  // MARK: MessageSocket

  var inputAge: TimeSpan { .zero }
  func markGreeted() {}

  func requestWrite() {
    guard !isWriteDue else { return }
    isWriteDue = true
    server.scheduler.post { self.read() }
  }

  func measureRoundTrip() {
    afterLatency { [self] in
      afterLatency { [self] in delegate?.socketMeasured(roundTrip: latency * 2) }
    }
  }

  func close(_ code: WebSocket.CloseCode) {
    closeCode = closeCode ?? Int(code.rawValue)
    requestWrite()
  }

  // MARK: Receiving

  private func read() {
    isWriteDue = false
    while !isStalled, let delegate {
      var bytes: [UInt8] = []
      guard let kind = delegate.socketWantsMessage(in: &bytes) else { break }
      afterLatency { [self, bytes] in kind == .text ? receive(text: bytes) : receive(audio: bytes) }
    }
    if let closeCode, delegate != nil {
      lines.append("close \(closeCode)")
      let closing = delegate.take()
      closing?.socketClosed()
    }
  }

  private func receive(text: [UInt8]) {
    let message = (try? JSON(parsing: text, depthLimit: 32)) ?? .null
    let type = message.at("type").text ?? ""
    if type == "state", message.at("splice") != state.at("splice") {
      let first = Self.packet(at: message.at("splice.start").number ?? 0)
      scheduled = scheduled.filter { $0.key < first }
    }
    messages.append(message)
    lines.append(Self.line(for: message, type: type))
  }

  private func receive(audio bytes: [UInt8]) {
    let message = AudioReceived(bytes, arrived: server.now)
    guard bytes[0] == 1 else { return voice.append(message) }
    audio.append(message)
    // Audio of an epoch that no state has announced could not be placed.
    if JSON(message.epoch) == state.at("splice.epoch") {
      for (index, mark) in zip(Self.packet(at: message.due)..., message.marks) {
        scheduled[index] = .some(mark)
      }
    }
    if lines.last != "audio" { lines.append("audio") }
  }

  private func afterLatency(_ action: @escaping @MainActor () -> Void) {
    guard latency > .zero else { return action() }
    let timer = server.scheduler.makeTimer(action)
    timer.fire(after: latency)
    inFlight.append(timer)
  }

  private static func packet(at seconds: Double) -> Int { Int((seconds / 0.02).rounded()) }

  private static func line(for message: JSON, type: String) -> String {
    switch type {
    case "welcome", "you": return "\(type) \(message.at("member.role").text ?? "")"
    case "result": return "result \(outcome(of: message))"
    case "error": return "error \(outcome(of: message))"
    case "members": return "members \(message.at("count").integer ?? 0)"
    case "state":
      let flags = ["playing", "seeking", "waiting"].filter { message.at($0) == true }
      let place = "\(message.at("track.id").text ?? "nothing") \(message.at("position").rounded)"
      return (["state", place] + flags).joined(separator: " ")
    default: return type
    }
  }
}
