/// One end of a two-way stream of messages, over frames that stay in order but may be lost.
///
/// Bytes are numbered, and are kept until the other end has them. An end that sees a gap says so, and the
/// sender goes back to that point. So each message arrives exactly once, or the link ends.
struct ReliableStream {
  /// Well under the 1 MiB that NATS allows by default.
  static let maxFrameBytes = 128 * 1024
  /// A frame goes just to confirm this much. Less than that waits for a probe or its reply.
  private static let bytesPerConfirmation = 64 * 1024

  /// From `confirmed` on.
  private var unconfirmed: Blob = []
  private var confirmed = 0
  private var sent = 0
  private var attempt = 1

  /// The start of a message that is not yet whole.
  private(set) var partial: [UInt8] = []
  private var received = 0
  private var reported = 0
  private var lossyAttempt = 0
  private var hasNewLoss = false

  /// The bytes that the other end is not known to have.
  var backlog: Int { unconfirmed.count }

  mutating func append(_ message: some Packable) { unconfirmed += message.packed[...].packed }

  /// The frames that are due. With a `control` there is at least one.
  mutating func takeFrames(control: FrameControl? = nil) -> [Frame] {
    var frames: [Frame] = []
    let mustReport = hasNewLoss || received - reported >= Self.bytesPerConfirmation
    // A probe goes first and alone, so that no other bytes delay it.
    if control != nil || mustReport { frames.append(frame(carrying: [], control: control)) }
    while sent < confirmed + backlog {
      let bytes = unconfirmed.dropFirst(sent - confirmed).prefix(Self.maxFrameBytes)
      frames.append(frame(carrying: bytes, control: nil))
    }
    return frames
  }

  /// Returns the messages that the frame completes.
  mutating func receive(_ frame: Frame) -> [Blob] {
    noteConfirmation(in: frame)
    guard frame.offset <= received else {
      hasNewLoss = hasNewLoss || frame.attempt > lossyAttempt
      lossyAttempt = frame.attempt
      return []
    }
    let new = frame.bytes.dropFirst(received - frame.offset)
    received += new.count
    partial += new
    var messages: [Blob] = []
    var rest = partial[...]
    while true {
      var unpacker = Unpacker(rest: rest)
      guard let message = try? Blob(from: &unpacker) else { break }
      messages.append(message)
      rest = unpacker.rest
    }
    if !messages.isEmpty { partial = Array(rest) }
    return messages
  }

  private mutating func noteConfirmation(in frame: Frame) {
    let count = min(max(frame.received - confirmed, 0), backlog)
    unconfirmed = count == backlog ? [] : unconfirmed.dropFirst(count)
    confirmed += count
    sent = max(sent, confirmed)
    guard frame.lossyAttempt == attempt else { return }
    attempt += 1
    sent = confirmed
  }

  private mutating func frame(carrying bytes: Blob, control: FrameControl?) -> Frame {
    defer { sent += bytes.count }
    reported = received
    hasNewLoss = false
    return Frame(
      offset: sent, bytes: bytes, attempt: attempt, received: received, lossyAttempt: lossyAttempt,
      control: control)
  }
}
