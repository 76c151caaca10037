import CWebSockets
package import Core
import Runtime

@MainActor
package protocol WebSocketDelegate: AnyObject {
  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind)
  /// The message is thrown away, and the socket closes.
  func socketReceivedTooMuch()
  func socketReceivedInvalidText()
  /// The handshake time has passed without a call to `markGreeted`.
  func socketWasNotGreeted()
  /// Appends the next message to `output`. Messages are made only when the socket can take them,
  /// so none waits in a queue and goes stale.
  func socketWantsMessage(in output: inout [UInt8]) -> WebSocket.Kind?
  var socketHasMoreToSend: Bool { get }
  /// A ping has been answered.
  func socketMeasured(roundTrip: TimeSpan)
  func socketClosed()
  /// Several binary messages are due, and should share one write.
  var socketSendsBursts: Bool { get }
}

extension WebSocketDelegate {
  package var socketSendsBursts: Bool { false }
}

/// What a delegate may ask of its WebSocket. Tests stand in for it.
@MainActor
package protocol MessageSocket: AnyObject {
  /// How long ago the message that is being handled arrived, as far as that is known.
  var inputAge: TimeSpan { get }
  /// The client has said hello in time.
  func markGreeted()
  /// The delegate has something to send. Replies to a message that it is handling go at once.
  func requestWrite()
  /// Sends a ping. The delegate is told when it has been answered.
  func measureRoundTrip()
  /// Closes once the delegate has nothing more to send. Nothing more is read.
  func close(_ code: WebSocket.CloseCode)
}

@MainActor
package final class WebSocket: MessageSocket {
  package enum Kind {
    case text, binary
  }

  package enum CloseCode: UInt32 {
    case goingAway = 1001
    case invalidText = 1007
    case policyViolation = 1008
    case messageTooBig = 1009
  }

  /// Under the 60 s after which proxies drop an idle connection.
  private static let quietBeforePing = TimeSpan.seconds(20)
  private static let quietBeforeDrop = TimeSpan.seconds(60)
  private static let timeToClose = TimeSpan.seconds(2)
  private static let messagesPerTurn = 16
  /// A write cannot be recalled, so one long message of PCM ends a turn.
  private static let bytesPerTurn = 40 * 1024

  /// Nil once closed.
  private var link: Link?
  var delegate: (any WebSocketDelegate)?
  private let messageLimit: Int
  private let pacer: WritePacer
  /// The server opened this socket, and so is its client.
  private let isDialled: Bool
  private var incoming: [UInt8] = []
  private var lastHeard = EventLoop.now
  private var lastPinged = ServerInstant.origin
  private var isPingDue = false
  /// The latest ping. Its serial is its payload, so an older one's pong does not count.
  private var ping = (serial: UInt8(0), written: ServerInstant?.none)
  private var greetingDeadline: ServerInstant?
  private var closing: (code: CloseCode, deadline: ServerInstant)?
  /// The socket is in line for a turn, or is waiting for the kernel.
  private var hasWriteComing = false
  /// False once either side has sent a close frame.
  private var canWrite = true

  init(link: Link, limits: Limits, pacer: WritePacer, isDialled: Bool = false) {
    self.isDialled = isDialled
    self.link = link
    self.pacer = pacer
    messageLimit = limits.messageBytes
    greetingDeadline = lastHeard + .seconds(limits.handshakeSeconds)
  }

  package var inputAge: TimeSpan { link?.inputAge ?? .zero }

  package func markGreeted() { greetingDeadline = nil }

  package func requestWrite() {
    guard !hasWriteComing else { return }
    hasWriteComing = true
    pacer.add(self)
  }

  package func measureRoundTrip() {
    lastPinged = EventLoop.now
    isPingDue = true
    requestWrite()
  }

  package func close(_ code: CloseCode) {
    guard closing == nil else { return }
    closing = (code, EventLoop.now + Self.timeToClose)
    requestWrite()
  }

  func takeTurn() {
    hasWriteComing = false
    guard let link, canWrite else { return }
    if !flush() {
      link.drop()
    } else if let closing, !hasWriteComing {
      // Never from a callback: on libuv, a close asked for there skips the close frame.
      lws_close_reason(link.handle, lws_close_status(closing.code.rawValue), nil, 0)
      canWrite = false
      link.drop()
    }
  }

  /// The kernel has taken what was backed up.
  func drained() {
    hasWriteComing = false
    requestWrite()
  }

  /// Returns whether the peer's close frame is fit to be echoed: empty, or a code and a reason in UTF-8.
  func peerIsClosing(_ payload: UnsafeRawBufferPointer) -> Bool {
    canWrite = false
    return payload.count != 1 && String(validating: payload.dropFirst(2), as: UTF8.self) != nil
  }

  func receivedPong(_ payload: UnsafeRawBufferPointer) {
    lastHeard = EventLoop.now
    guard payload.elementsEqual([ping.serial]), let written = ping.written else { return }
    ping.written = nil
    delegate?.socketMeasured(roundTrip: lastHeard - written)
  }

  /// Returns whether the connection should stay open.
  func received(_ bytes: UnsafeRawBufferPointer) -> Bool {
    guard let link, closing == nil else { return true }
    lastHeard = EventLoop.now
    guard incoming.count + bytes.count <= messageLimit else {
      incoming = []
      delegate?.socketReceivedTooMuch()
      close(.messageTooBig)
      return true
    }
    incoming += bytes
    guard lws_is_final_fragment(link.handle) != 0 else { return true }
    let kind: Kind = lws_frame_is_binary(link.handle) != 0 ? .binary : .text
    let isASCII = incoming.allSatisfy { $0 < 0x80 }
    guard kind == .binary || isASCII || String(validating: incoming, as: UTF8.self) != nil else {
      delegate?.socketReceivedInvalidText()
      close(.invalidText)
      return true
    }
    let message = exchange(&incoming, with: [])
    // A reply is flushed below, so it need not get in line for a turn.
    let wasComing = hasWriteComing
    hasWriteComing = true
    delegate?.socketReceived(message, as: kind)
    hasWriteComing = wasComing
    if closing != nil { requestWrite() }
    return flush()
  }

  /// Writes one turn's messages in one system call, and returns false if the connection is broken. It
  /// does not wait for libwebsockets' write callback, which costs four more.
  private func flush() -> Bool {
    guard let link, let delegate, canWrite else { return true }
    var mayHaveMore = true
    if !link.isBackedUp {
      let isOpen = link.write { output in
        let start = output.count
        if isPingDue { appendPing(to: &output) }
        mayHaveMore = appendMessages(of: delegate, to: &output)
        // On a WebSocket, this kind of write sends the bytes as they are.
        return output.count > start ? LWS_WRITE_HTTP : nil
      }
      guard isOpen else { return false }
    }
    if link.isBackedUp {
      hasWriteComing = true
      link.askToWrite()
    } else if mayHaveMore, delegate.socketHasMoreToSend {
      requestWrite()
    }
    return true
  }

  private func appendPing(to output: inout [UInt8]) {
    isPingDue = false
    ping = (ping.serial &+ 1, EventLoop.now)
    WebSocketFrames.append(to: &output, isMasked: isDialled) {
      // libwebsockets does not report a pong that is empty, so the ping must not be.
      $0.append(ping.serial)
      return .ping
    }
  }

  /// Returns whether the turn ended before the delegate ran out of messages.
  private func appendMessages(of delegate: any WebSocketDelegate, to output: inout [UInt8]) -> Bool
  {
    let isBurst = delegate.socketSendsBursts
    for _ in 0..<Self.messagesPerTurn where output.count < Self.bytesPerTurn {
      let opcode = WebSocketFrames.append(to: &output, isMasked: isDialled) {
        delegate.socketWantsMessage(in: &$0).map { $0 == .text ? .text : .binary }
      }
      if opcode == nil { return false }
      // After a seek, everyone needs a first audio message before anyone gets a second.
      if opcode == .binary, !isBurst { break }
    }
    return true
  }

  func checkDeadlines(now: ServerInstant) {
    if closing.map({ now > $0.deadline }) ?? (now - lastHeard > Self.quietBeforeDrop) {
      link?.abort()
    } else if closing == nil, let greetingDeadline, now > greetingDeadline {
      delegate?.socketWasNotGreeted()
      close(.policyViolation)
    } else if now - max(lastHeard, lastPinged) > Self.quietBeforePing {
      measureRoundTrip()
    }
  }

  func closed() {
    link = nil
    delegate.take()?.socketClosed()
  }
}
