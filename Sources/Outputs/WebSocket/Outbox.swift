package import Core
import Wire

/// The messages for one socket that cannot be made afresh when it is ready for them.
package struct Outbox {
  /// A client that lets more than this pile up is not reading.
  private static let maxBytes = 256 * 1024
  /// Probes beyond this go unanswered, as a late reply is worthless.
  private static let maxProbes = 64

  private var probes: [(sent: Double, received: ServerInstant)] = []
  private var texts: [[UInt8]] = []
  private var byteCount = 0

  package init() {}

  package var isEmpty: Bool { probes.isEmpty && texts.isEmpty }

  package mutating func addProbe(sent: Double, received: ServerInstant) {
    if probes.count < Self.maxProbes { probes.append((sent, received)) }
  }

  /// Returns false if there is no room.
  package mutating func add(_ text: [UInt8]) -> Bool {
    guard texts.isEmpty || byteCount + text.count <= Self.maxBytes else { return false }
    byteCount += text.count
    texts.append(text)
    return true
  }

  package mutating func nextClockReply(now: ServerInstant) -> [UInt8]? {
    guard !probes.isEmpty else { return nil }
    let probe = probes.removeFirst()
    return ServerMessage.time(sent: probe.sent, received: probe.received, replied: now).json.bytes
  }

  package mutating func nextText() -> [UInt8]? {
    guard !texts.isEmpty else { return nil }
    byteCount -= texts[0].count
    return texts.removeFirst()
  }
}
