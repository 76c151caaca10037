import Core
import Runtime

/// One end of the private line between a server and one relay. It outlasts a short loss of the broker.
/// All that is sent in one turn of the loop goes as one batch.
@MainActor
final class RelayLink<Outgoing: Packable, Incoming: Packable> {
  /// Uploads and large responses wait while this much is on its way, so that they hold up no intent for long.
  private static var bulkLimit: Int { 1 << 20 }
  private static var congestionLimit: Int { 8 << 20 }
  private static var maxBytes: Int { 64 << 20 }

  /// By this machine's clock.
  private var lastHeard: ServerInstant
  private var stream = ReliableStream()
  private var isFlushDue = false
  private var hasEnded = false
  private var fault: String?
  private let subject: String
  private let broker: any Broker
  private let scheduler: any Scheduler

  init(sendingTo subject: String, broker: any Broker, scheduler: any Scheduler) {
    self.subject = subject
    self.broker = broker
    self.scheduler = scheduler
    lastHeard = scheduler.now
  }

  var hasRoomForBulk: Bool { stream.backlog < Self.bulkLimit }
  /// No new work should be taken on.
  var isCongested: Bool { stream.backlog > Self.congestionLimit }

  var silence: TimeSpan { scheduler.now - lastHeard }

  /// Why the link must end, if it must.
  func problem(isSilent: Bool) -> String? { fault ?? (isSilent ? "it has gone silent" : nil) }

  func send(_ message: Outgoing) {
    if stream.backlog > Self.maxBytes { fail("it cannot keep up") }
    guard !hasEnded else { return }
    stream.append(message)
    guard !exchange(&isFlushDue, with: true) else { return }
    scheduler.post { [self] in
      isFlushDue = false
      flush()
    }
  }

  func flush(control: FrameControl? = nil) {
    guard !hasEnded else { return }
    for frame in stream.takeFrames(control: control) { broker.publish(frame.packed, to: subject) }
  }

  /// Follow with `flush`, as the frame may ask for bytes to be sent again.
  func receive(_ frame: Frame) -> [Incoming] {
    guard !hasEnded else { return [] }
    lastHeard = scheduler.now
    let packed = stream.receive(frame)
    let messages = packed.compactMap { Incoming(unpacking: $0) }
    guard messages.count == packed.count, stream.partial.count <= Self.maxBytes else {
      fail("it has sent a message that cannot be read")
      return []
    }
    return messages
  }

  /// Sends what is waiting, and tells the other end.
  func end() {
    flush()
    flush(control: .end)
    hasEnded = true
  }

  private func fail(_ reason: String) {
    fault = fault ?? reason
    end()
  }
}
