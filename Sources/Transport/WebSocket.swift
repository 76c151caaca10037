import CWebSockets
import Core

@MainActor
package protocol WebSocketDelegate: AnyObject {
  func socketReceived(_ message: [UInt8], as kind: WebSocket.Kind)
  /// The rest of the message is thrown away.
  func socketReceivedTooMuch()
  /// The handshake time has passed without a call to `markGreeted`.
  func socketWasNotGreeted()
  /// Appends the next message to `output`. Messages are made only when the socket can take them,
  /// so none waits in a queue and goes stale.
  func socketWantsMessage(in output: inout [UInt8]) -> WebSocket.Kind?
  var socketHasMoreToSend: Bool { get }
  func socketClosed()
}

@MainActor
package final class WebSocket {
  package enum Kind {
    case text, binary
  }

  package enum CloseCode: UInt32 {
    case goingAway = 1001
    case policyViolation = 1008
    case messageTooBig = 1009

  }

  /// Under the 60 s after which proxies drop an idle connection.
  private static let quietBeforePing = TimeSpan.seconds(20)
  private static let quietBeforeDrop = TimeSpan.seconds(60)
  private static let timeToClose = TimeSpan.seconds(2)
  /// Enough to answer all the messages that one read can bring.
  private static let textsPerTurn = 256

  /// Nil once closed.
  private var link: Link?
  var delegate: (any WebSocketDelegate)?
  private let messageLimit: Int
  private let pacer: WritePacer
  private var incoming: [UInt8] = []
  private var lastHeard = EventLoop.now
  private var lastPinged = ServerInstant.origin
  private var owesPing = false
  private var greetingDeadline: ServerInstant?
  private var closing: (code: CloseCode, deadline: ServerInstant)?
  private var isFlushed = false
  private var isArmed = false
  private var isInLine = false

  init(link: Link, limits: Limits, pacer: WritePacer) {
    self.link = link
    self.pacer = pacer
    messageLimit = limits.messageBytes
    greetingDeadline = lastHeard + .seconds(limits.handshakeSeconds)
  }

  package func markGreeted() { greetingDeadline = nil }

  /// For a reply to this client.
  package func writeNow() {
    guard !isArmed else { return }
    isArmed = true
    link?.askToWrite()
  }

  /// For whatever goes to many clients at once.
  package func writeInTurn() {
    guard !isArmed, !isInLine else { return }
    isInLine = true
    pacer.add(self)
  }

  /// Closes once the delegate has nothing more to send. Nothing more is read.
  package func close(_ code: CloseCode) {
    guard closing == nil else { return }
    closing = (code, EventLoop.now + Self.timeToClose)
    writeNow()
  }

  func takeTurn() {
    isInLine = false
    guard isFlushed, let closing, let link else { return writeNow() }
    // Not from the write callback: on libuv, a close asked for there skips the close frame.
    lws_close_reason(link.handle, lws_close_status(closing.code.rawValue), nil, 0)
    isArmed = true
    link.drop()
  }

  func heardFromPeer() { lastHeard = EventLoop.now }

  func received(_ bytes: UnsafeRawBufferPointer) {
    guard let link, closing == nil else { return }
    heardFromPeer()
    guard incoming.count + bytes.count <= messageLimit else {
      incoming = []
      delegate?.socketReceivedTooMuch()
      return close(.messageTooBig)
    }
    incoming += bytes
    guard lws_is_final_fragment(link.handle) != 0 else { return }
    let kind: Kind = lws_frame_is_binary(link.handle) != 0 ? .binary : .text
    delegate?.socketReceived(exchange(&incoming, with: []), as: kind)
  }

  /// Returns whether the connection should stay open.
  func becameWritable() -> Bool {
    isArmed = false
    guard let link, let delegate else { return false }
    if exchange(&owesPing, with: false), !link.write({ _ in LWS_WRITE_PING }) { return false }
    // A binary message is large, so it ends the turn.
    var last: Kind? = .text
    for _ in 0..<Self.textsPerTurn {
      guard last == .text, !link.isBackedUp else { break }
      let isOpen = link.write { output in
        last = delegate.socketWantsMessage(in: &output)
        return last.map { $0 == .text ? LWS_WRITE_TEXT : LWS_WRITE_BINARY }
      }
      guard isOpen else { return false }
    }
    isFlushed = closing != nil && last == nil
    if closing != nil || (last != nil && delegate.socketHasMoreToSend) { writeInTurn() }
    return true
  }

  func checkDeadlines(now: ServerInstant) {
    if closing.map({ now > $0.deadline }) ?? (now - lastHeard > Self.quietBeforeDrop) {
      link?.drop()
    } else if closing == nil, let greetingDeadline, now > greetingDeadline {
      delegate?.socketWasNotGreeted()
      close(.policyViolation)
    } else if now - max(lastHeard, lastPinged) > Self.quietBeforePing {
      (lastPinged, owesPing) = (now, true)
      writeInTurn()
    }
  }

  func closed() {
    link = nil
    delegate.take()?.socketClosed()
  }
}
