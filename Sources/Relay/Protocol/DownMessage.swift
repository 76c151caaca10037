import Core
import Transport
import Wire

/// What a server sends on a relay's link.
enum DownMessage {
  /// The first message.
  case welcome(SiteCopy)
  case snapshot(RoomID, [ChannelSnapshot])
  case tunnel(Int, ServerEvent)
}

extension DownMessage: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .welcome(let site): packer.put(0, site)
    case .snapshot(let room, let parts): packer.put(1, room, parts)
    case .tunnel(let id, let event): packer.put(2, id, event)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .welcome(unpacker.take())
    case 1: self = try .snapshot(unpacker.take(), unpacker.take())
    case 2: self = try .tunnel(unpacker.take(), unpacker.take())
    default: throw Malformed()
    }
  }
}

/// What happens at the server's end of a tunnel.
enum ServerEvent {
  /// A socket's message, or some of a response's body.
  case data(Blob)
  /// The socket's hello has been accepted.
  case greeted
  case measureRoundTrip
  /// The socket has joined a room. It gets this state, and the rest from the relay's copy.
  case attach(RoomID, withParty: Bool, state: Blob, revision: Int32)
  case listen(Codec?, resume: ResumePoint?)
  case detach
  /// So many more bytes of a body may be sent.
  case credit(Int)
  /// Its body ends what `data` has brought.
  case respond(HTTPResponse)
  /// The body is the room's MP3 stream, from the relay's copy.
  case play(RoomID, head: HTTPResponse, withTitles: Bool)
  case close(WebSocket.CloseCode)
}

extension ServerEvent: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .data(let bytes): packer.put(0, bytes)
    case .greeted: packer.put(1)
    case .measureRoundTrip: packer.put(2)
    case .attach(let room, let withParty, let state, let revision):
      packer.put(3, room, withParty, state, revision)
    case .listen(let codec, let resume): packer.put(4, codec, resume)
    case .detach: packer.put(5)
    case .credit(let count): packer.put(6, count)
    case .respond(let response): packer.put(7, response)
    case .play(let room, let head, let withTitles): packer.put(8, room, head, withTitles)
    case .close(let code): packer.put(9, code)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .data(unpacker.take())
    case 1: self = .greeted
    case 2: self = .measureRoundTrip
    case 3:
      self = try .attach(
        unpacker.take(), withParty: unpacker.take(), state: unpacker.take(),
        revision: unpacker.take())
    case 4: self = try .listen(unpacker.take(), resume: unpacker.take())
    case 5: self = .detach
    case 6: self = try .credit(unpacker.take())
    case 7: self = try .respond(unpacker.take())
    case 8: self = try .play(unpacker.take(), head: unpacker.take(), withTitles: unpacker.take())
    case 9: self = try .close(unpacker.take())
    default: throw Malformed()
    }
  }
}
