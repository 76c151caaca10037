package import Core
import Transport

/// What a relay sends on its link.
enum UpMessage {
  /// The first message. The port is for https, where that is served beside plain http.
  case hello(securePort: Int?)
  case report(RelayReport)
  /// Replaces what the relay wants of a room, and how much notice it needs of a splice.
  case want(RoomID, [Channel], notice: TimeSpan)
  /// Asks for these channels as they stand.
  case needSnapshot(RoomID, [Channel])
  case tunnel(Int, GuestEvent)
}

extension UpMessage: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .hello(let securePort): packer.put(0, securePort)
    case .report(let report): packer.put(1, report)
    case .want(let room, let channels, let notice): packer.put(2, room, channels, notice)
    case .needSnapshot(let room, let channels): packer.put(3, room, channels)
    case .tunnel(let id, let event): packer.put(4, id, event)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .hello(securePort: unpacker.take())
    case 1: self = try .report(unpacker.take())
    case 2: self = try .want(unpacker.take(), unpacker.take(), notice: unpacker.take())
    case 3: self = try .needSnapshot(unpacker.take(), unpacker.take())
    case 4: self = try .tunnel(unpacker.take(), unpacker.take())
    default: throw Malformed()
    }
  }
}

/// What happens at the guest's end of a tunnel. A tunnel carries one socket, one request, or one
/// connection of DJ software.
enum GuestEvent {
  case openSocket(HTTPRequest)
  case openRequest(HTTPRequest, bodyLength: Int?)
  case openRaw
  /// A socket's message, or some of a body.
  case data(Blob, isText: Bool)
  case bodyEnded
  /// Between the guest and the server.
  case roundTrip(TimeSpan)
  case closed
  /// Whoever sent a request has closed their end, and probably wants no answer.
  case hungUp
}

extension GuestEvent: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .openSocket(let request): packer.put(0, request)
    case .openRequest(let request, let bodyLength): packer.put(1, request, bodyLength)
    case .openRaw: packer.put(2)
    case .data(let bytes, let isText): packer.put(3, bytes, isText)
    case .bodyEnded: packer.put(4)
    case .roundTrip(let span): packer.put(5, span)
    case .closed: packer.put(6)
    case .hungUp: packer.put(7)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .openSocket(unpacker.take())
    case 1: self = try .openRequest(unpacker.take(), bodyLength: unpacker.take())
    case 2: self = .openRaw
    case 3: self = try .data(unpacker.take(), isText: unpacker.take())
    case 4: self = .bodyEnded
    case 5: self = try .roundTrip(unpacker.take())
    case 6: self = .closed
    case 7: self = .hungUp
    default: throw Malformed()
    }
  }
}

/// How a relay is doing. It sends one each second.
package struct RelayReport {
  /// Members' sockets.
  package var listeners: Int
  package var streamReaders: Int
  /// Since the link began.
  package var lateMessages: Int
  /// The longest that the server's messages have lately taken to be handled.
  package var lag: TimeSpan
  /// The most that the relay's idea of the server's time can be out by.
  package var clockError: TimeSpan
}

extension RelayReport: Packable {
  func pack(into packer: inout Packer) {
    packer.put(listeners, streamReaders, lateMessages, lag, clockError)
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(
      listeners: unpacker.take(), streamReaders: unpacker.take(), lateMessages: unpacker.take(),
      lag: unpacker.take(), clockError: unpacker.take())
  }
}
