package import Core

/// One message's worth of a ring.
package struct PacketRun {
  package let packets: ArraySlice<[UInt8]>
  /// When the first decoded frame would be heard.
  package let start: ServerInstant
  /// How many decoded frames are pre-roll, and not to be played.
  package let skippedFrames: Int
  /// The packets do not continue those of the run before.
  package let restarts: Bool
  /// Audio that this listener should have had went by unsent.
  package let followsGap: Bool
}

/// A listener's place in a ring. This is all the memory that a listener's audio costs, however
/// slowly they read.
package struct RingCursor: Sendable {
  /// After a join or a splice messages start this short, and double up to the longest.
  private static let firstRunPackets = 8
  /// A top-up of 2 s is two messages, despite timer jitter. On a slow link, a longer message would
  /// come too late for the client to judge the link by.
  private static let maxRunPackets = 75
  /// A message cannot be recalled, so a long one would hold up a seek or a clock reply.
  private static let maxRunBytes = 48 * 1024
  /// Someone who joins in mid-stream starts this far ahead: anything sooner would come too late.
  private static let joinPackets = 4
  /// A resume point that lies this far beyond the horizon is a client's mistake.
  private static let maxPacketsPastHorizon = 90

  package let codec: Codec
  private var epoch: UInt32?
  private var next = 0
  private var isContinuous = false
  private var hasGap = false
  private var runPackets = Self.firstRunPackets

  package init(codec: Codec) {
    self.codec = codec
  }

  /// For a listener who has this epoch's audio up to `instant` already.
  package init(codec: Codec, resuming epoch: UInt32, from instant: ServerInstant) {
    self.codec = codec
    self.epoch = epoch
    next = StreamGrid.packet(at: instant)
  }

  /// The next packets before `horizon`, if there are any. A listener who has fallen behind the
  /// clock skips to the present. `round` is the longest wait for its next turn to be sent a message.
  package mutating func take(
    from ring: PacketRing, splice: Splice, now: ServerInstant, horizon: ServerInstant,
    round: TimeSpan = .zero
  ) -> PacketRun? {
    let present = StreamGrid.packet(at: now)
    let epochFirst = StreamGrid.packet(at: splice.start)
    let horizonPacket = StreamGrid.packet(at: horizon)
    let isInReach =
      next >= max(present, ring.first) && next <= horizonPacket + Self.maxPacketsPastHorizon
    if epoch != splice.epoch || !isInReach {
      // A newcomer starts in mid-stream, and has missed nothing.
      if isContinuous, epochFirst < present { hasGap = true }
      next = epochFirst >= present ? epochFirst : present + Self.joinPackets
      // In a crowd the first message must outlast the wait for the second. If it ran out, the
      // listener would start over with another short one, and never catch up.
      let lasting = 2 * StreamGrid.packet(at: .origin + round)
      epoch = splice.epoch
      isContinuous = false
      runPackets = min(max(Self.firstRunPackets, lasting), Self.maxRunPackets)
    }
    let preRoll = isContinuous ? 0 : min(codec.preRollPackets, max(next - ring.first, 0))
    let wanted = min(runPackets, horizonPacket - next)
    var bytes = 0
    let packets = ring.packets(from: next - preRoll, count: preRoll + max(wanted, 0)).prefix {
      bytes += $0.count
      return bytes <= Self.maxRunBytes
    }
    guard packets.count > preRoll else { return nil }
    let run = PacketRun(
      packets: packets,
      start: StreamGrid.start(ofPacket: next - preRoll)
        - StreamGrid.span(ofFrames: codec.delayFrames),
      skippedFrames: isContinuous ? 0 : preRoll * StreamGrid.framesPerPacket + codec.delayFrames,
      restarts: !isContinuous, followsGap: hasGap)
    hasGap = false
    next += packets.count - preRoll
    isContinuous = true
    runPackets = min(2 * runPackets, Self.maxRunPackets)
    return run
  }

  /// Whether everything before `horizon` has been taken.
  package func hasReached(_ horizon: ServerInstant, in splice: Splice) -> Bool {
    epoch == splice.epoch && next >= StreamGrid.packet(at: horizon)
  }
}
