import Core
import Crypto
import Transport
import Wire

/// The encryption of one Sendspin connection: its first messages, its Noise handshakes, and the
/// sealing and opening of all that follows.
struct SendspinChannel {
  /// The key that both sides mix into a handshake.
  struct PreSharedKey: Equatable {
    /// A category's name on the wire.
    enum Category: String {
      /// Published, so it proves nothing. Devices that are not paired use it.
      case sentinel = "sn"
      /// From a pairing token.
      case pairing = "pr"
      /// Agreed in a pairing.
      case longTerm = "lt"
    }

    static let sentinel = Self(
      category: .sentinel, bytes: Digest(of: "sendspin-sentinel-psk-v1").bytes)

    let category: Category
    let bytes: [UInt8]
  }

  /// What a message from the device came to.
  enum Event {
    case none
    case handshakeFinished
    case request(SendspinRequest)
  }

  /// The device's public key, which a finished handshake proves to be its own.
  private(set) var deviceKey: [UInt8] = []
  /// The kind of key used in the latest finished handshake.
  private(set) var category = PreSharedKey.Category.sentinel
  private let serverKey: X25519Key
  private let limits: Limits
  private let longTermKey: ([UInt8]) -> [UInt8]?
  private var suite = NoiseSuite.chaChaPoly
  private var handshake: (initiator: NoiseInitiator, psk: PreSharedKey)?
  private var session: NoiseInitiator.Session?
  private var reader: SendspinReader
  private var cleartexts: [[UInt8]] = []

  /// `longTermKey` finds what a device has agreed in a pairing.
  init(serverKey: X25519Key, limits: Limits, longTermKey: @escaping ([UInt8]) -> [UInt8]?) {
    self.serverKey = serverKey
    self.limits = limits
    self.longTermKey = longTermKey
    reader = SendspinReader(limits: limits)
  }

  var hasCleartext: Bool { !cleartexts.isEmpty }

  mutating func takeCleartext() -> [UInt8]? { cleartexts.isEmpty ? nil : cleartexts.removeFirst() }

  func seal(_ message: SendspinMessage, to output: inout [UInt8], now: ServerInstant) {
    session?.sending.seal(message.plaintext(now: now), to: &output)
  }

  mutating func receive(_ message: [UInt8], as kind: WebSocket.Kind) throws(Refusal) -> Event {
    let request: SendspinRequest
    if let session {
      guard kind == .binary, let plaintext = session.receiving.open(message) else {
        throw Refusal(.unauthorized, "A message failed its decryption.")
      }
      request = try reader.read(plaintext)
    } else if handshake == nil {
      try begin(with: kind == .text ? message : [])
      return .none
    } else {
      request = try SendspinRequest(parsing: message, limits: limits)
    }
    if case .handshake(let data) = request {
      try finishHandshake(with: Base64.decodeURL(data) ?? [])
      return .handshakeFinished
    }
    guard session != nil else { throw Refusal(.helloRequired, "The handshake must come first.") }
    return .request(request)
  }

  /// Begins another handshake, inside the encryption. Returns the message to send.
  mutating func renew(with psk: PreSharedKey) -> SendspinMessage? {
    startHandshake(prologue: session?.hash ?? [], psk: psk)
  }

  private mutating func begin(with message: [UInt8]) throws(Refusal) {
    do throws(SendspinInit.Problem) {
      let suites = NoiseSuite.allCases.map(\.rawValue)
      let opening = try SendspinInit(parsing: message, suites: suites, limits: limits)
      suite = NoiseSuite(rawValue: opening.suite) ?? suite
      deviceKey = Base64.decodeURL(opening.clientID) ?? []
      let serverID = Base64.encodeURL(serverKey.publicKey)
      let answer = SendspinMessage.initialise(serverID: serverID).text(now: .origin)
      let agreed = longTermKey(deviceKey).map { PreSharedKey(category: .longTerm, bytes: $0) }
      guard let first = startHandshake(prologue: message + answer, psk: agreed ?? .sentinel) else {
        throw .malformed
      }
      cleartexts = [answer, first.text(now: .origin)]
    } catch {
      cleartexts = [SendspinMessage.error(error).text(now: .origin)]
      throw Refusal(
        .unsupportedProtocol, "Its first message is not that of Sendspin 1.0 (\(error.rawValue)).")
    }
  }

  /// Nil if the device's key is not usable.
  private mutating func startHandshake(prologue: [UInt8], psk: PreSharedKey) -> SendspinMessage? {
    let id = Base64.encodeURL(Digest(of: Array("sendspin-psk-id-v1".utf8) + psk.bytes).bytes)
    let payload: JSON = ["psk_id": JSON(id), "psk_category": JSON(psk.category.rawValue)]
    let initiator = NoiseInitiator(
      suite: suite, prologue: prologue, own: serverKey, remote: deviceKey, payload: payload.bytes)
    handshake = initiator.map { ($0, psk) }
    return initiator.map { .handshake(Base64.encodeURL($0.firstMessage)) }
  }

  private mutating func finishHandshake(with reply: [UInt8]) throws(Refusal) {
    if let (initiator, psk) = handshake.take() {
      // A device that has lost its pairing answers its first handshake with the sentinel.
      for candidate in session == nil ? [psk, .sentinel] : [psk] {
        guard let finished = initiator.finish(with: reply, psk: candidate.bytes) else { continue }
        session = finished
        category = candidate.category
        return
      }
    }
    throw Refusal(.unauthorized, "The Noise handshake failed.")
  }
}
