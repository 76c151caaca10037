import Core

/// One message of a link: some of the sender's stream, and how much of the other's stream it has.
struct Frame {
  /// Where `bytes` starts in the sender's stream.
  var offset: Int
  var bytes: Blob
  /// How often the sender has gone back to send again, counted from 1.
  var attempt: Int
  var received: Int
  /// The other side's latest attempt in which something was lost, or 0.
  var lossyAttempt: Int
  var control: FrameControl?
}

extension Frame: Packable {
  func pack(into packer: inout Packer) {
    packer.put(offset, bytes, attempt, received, lossyAttempt, control)
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(
      offset: unpacker.take(), bytes: unpacker.take(), attempt: unpacker.take(),
      received: unpacker.take(), lossyAttempt: unpacker.take(), control: unpacker.take())
  }
}

/// What a frame says besides its stream. This is never sent again.
enum FrameControl {
  /// A relay's clock probe, which also shows that it is alive.
  case probe(sent: ServerInstant)
  case reply(sent: ServerInstant, received: ServerInstant, replied: ServerInstant)
  /// The sender has closed the link, or does not know it.
  case end
}

extension FrameControl: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .probe(let sent): packer.put(0, sent)
    case .reply(let sent, let received, let replied): packer.put(1, sent, received, replied)
    case .end: packer.put(2)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .probe(sent: unpacker.take())
    case 1:
      self = try .reply(sent: unpacker.take(), received: unpacker.take(), replied: unpacker.take())
    case 2: self = .end
    default: throw Malformed()
    }
  }
}
