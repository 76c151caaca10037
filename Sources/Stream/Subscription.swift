package import Core

/// One output's hold on a stream. It gives the packets, and the timeline that they belong to.
@MainActor
package final class Subscription {
  private(set) weak var output: (any StreamOutput)?
  /// From the server's socket to the listener's ear.
  private(set) var delay: TimeSpan
  let isForRelays: Bool
  private let stream: RoomStream
  private var cursor: RingCursor

  init(
    stream: RoomStream, output: any StreamOutput, cursor: RingCursor, delay: TimeSpan,
    isForRelays: Bool
  ) {
    self.isForRelays = isForRelays
    self.stream = stream
    self.output = output
    self.cursor = cursor
    self.delay = delay
  }

  package var codec: Codec { cursor.codec }
  package var timeline: Timeline { stream.timeline }
  /// The epoch's packets, for an output that keeps its own place in them. Nil while there are none.
  package var ring: PacketRing? { stream.ring(codec) }

  /// The next packets that lie within the stream's lead, if there are any.
  package func takePackets(now: ServerInstant) -> PacketRun? {
    guard let ring else { return nil }
    return cursor.take(
      from: ring, splice: stream.timeline.splice, now: now, horizon: now + stream.lead,
      round: stream.spliceLead.round)
  }

  /// Whether everything within the stream's lead has been taken.
  package func isCaughtUp(now: ServerInstant) -> Bool {
    !stream.hasAudio || cursor.hasReached(now + stream.lead, in: stream.timeline.splice)
  }

  /// Whether the audio that has been taken ends no more than `shortfall` before the stream's lead.
  package func hasAudio(within shortfall: TimeSpan, now: ServerInstant) -> Bool {
    cursor.hasReached(now + stream.lead - shortfall, in: stream.timeline.splice)
  }

  /// Asks for one call of `streamHasAudio`, when the next packets come.
  package func waitForAudio() { stream.addWaiting(self) }

  package func setDelay(_ new: TimeSpan) { stream.changeDelay(of: self) { delay = new } }

  package func cancel() { stream.remove(self) }
}
