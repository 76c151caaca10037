import Audio
import Core
import Media
import Posix
import Transport

/// Keeps a room's rings filled ahead of the clock, by driving its deck on a playback thread.
@MainActor
final class Feed {
  /// A listener is topped up to here once a second, so is always more than 6 s ahead.
  static let sendAhead = TimeSpan.milliseconds(7200)
  private static let refillInterval = TimeSpan.milliseconds(500)
  private static let renderAhead = sendAhead + refillInterval + .milliseconds(300)
  /// A new epoch's lead starts short and grows at this multiple of real time. In a storm of seeks
  /// most epochs are replaced at once, and so cost little to render and send.
  private static let firstLead = TimeSpan.milliseconds(600)
  private static let leadGrowth = 8
  private static let growthInterval = TimeSpan.milliseconds(50)
  /// A batch of 25 takes about 7 ms to encode as Opus. An epoch's first is smaller, to be out soon.
  private static let batchPackets = 25
  private static let firstBatchPackets = 12
  /// Enough for a decoder's pre-roll.
  private static let historyPackets = 5

  /// While a download is behind, rendering is tried this often, until the audio is this near its end.
  private static let dryInterval = TimeSpan.milliseconds(80)
  private static let lastReserve = SpliceLead.longest + dryInterval * 2

  private struct Epoch {
    let splice: Splice
    let began: ServerInstant
    var end: Int
    var isExhausted = false
    var rings: [Codec: PacketRing] = [:]
  }

  var onEvent: (PlaybackEvent) -> Void = { _ in }
  /// Gets the track's position there, and returns what `Cueing.crossfade` does.
  var onCheckpoint: (MediaTime) -> TimeSpan? = { _ in nil }
  var onNewAudio: () -> Void = {}

  private let deck: Confined<Deck>
  private let mailbox: Mailbox
  private var epoch: Epoch?
  private var listenerCounts: [Codec: Int] = [:]
  private var isRendering = false
  private lazy var timer = Timer { [unowned self] in refill() }

  init(worker: Worker, helper: Helper, mailbox: Mailbox, opusBitsPerSecond: Int) {
    deck = Confined(Deck(opusBitsPerSecond: opusBitsPerSecond, helper: helper), to: worker)
    self.mailbox = mailbox
  }

  func addListener(_ codec: Codec) {
    listenerCounts[codec, default: 0] += 1
    if epoch?.rings[codec] == nil { refill() }
  }

  func removeListener(_ codec: Codec) {
    let remaining = listenerCounts[codec, default: 1] - 1
    listenerCounts[codec] = remaining > 0 ? remaining : nil
  }

  func listenerCount(_ codec: Codec) -> Int { listenerCounts[codec] ?? 0 }

  func take(for cursor: inout RingCursor, now: ServerInstant, round: TimeSpan) -> PacketRun? {
    guard let epoch, let ring = epoch.rings[cursor.codec] else { return nil }
    return cursor.take(
      from: ring, splice: epoch.splice, now: now, horizon: now + Self.sendAhead, round: round)
  }

  func ring(_ codec: Codec, in splice: Splice) -> PacketRing? {
    epoch?.splice == splice ? epoch?.rings[codec] : nil
  }

  /// Whether a listener can wait for its next top-up.
  func hasSatisfied(_ cursor: RingCursor, now: ServerInstant) -> Bool {
    guard let epoch else { return true }
    return cursor.hasReached(now + Self.sendAhead, in: epoch.splice)
  }

  nonisolated func seek(_ source: Source, to position: MediaTime) {
    deck.run { [self] deck in
      let event: PlaybackEvent
      do throws(Failure) {
        guard try deck.cue(source, at: position) else { return seek(source, to: position) }
        event = .seekFinished
      } catch {
        event = error == Growth.tooSoon ? .seekPending : .seekFailed(reason: error.reason)
      }
      mailbox.post { self.onEvent(event) }
    }
  }

  func start(_ splice: Splice, speed: Rate) {
    epoch = Epoch(splice: splice, began: EventLoop.now, end: StreamGrid.packet(at: splice.start))
    deck.run { $0.start(at: splice.start, speed: speed) }
    refill()
  }

  func follow(with source: Source?) {
    deck.run { $0.follow(with: source) }
  }

  func playOn(until checkpoint: MediaTime?) { deck.run { $0.playOn(until: checkpoint) } }

  func fadeOut(over span: TimeSpan) { deck.run { $0.fadeOut(over: span) } }

  func close() {
    stop(keeping: nil)
    timer.close()
    (onEvent, onNewAudio) = ({ _ in }, {})
  }

  func stop(keeping path: Path?) {
    epoch = nil
    timer.cancel()
    deck.run { $0.stop(keeping: path) }
  }

  private func refill() {
    guard !isRendering, var current = epoch.take() else { return }
    defer { epoch = current }
    let now = EventLoop.now
    let first = StreamGrid.packet(at: current.splice.start)
    let oldest = max(StreamGrid.packet(at: now) - Self.historyPackets, first)
    let growing = Self.firstLead + (now - current.began) * Self.leadGrowth
    let horizon = StreamGrid.packet(
      at: max(now, current.splice.start) + min(growing, Self.renderAhead))
    current.rings = current.rings.filter { listenerCounts[$0.key] != nil }
    for codec in listenerCounts.keys {
      current.rings[codec, default: PacketRing(first: oldest)].forget(before: oldest)
    }

    let isShort = !current.isExhausted && horizon - current.end >= Self.firstBatchPackets
    if isShort || current.rings.values.contains(where: { $0.end < current.end }) {
      let batch = current.end == first ? Self.firstBatchPackets : Self.batchPackets
      render(
        current.rings.mapValues(\.end), window: oldest..<horizon, batch: batch, in: current.splice)
    } else if !current.isExhausted || oldest < current.end {
      timer.fire(after: growing < Self.renderAhead ? Self.growthInterval : Self.refillInterval)
    }
  }

  private func render(_ wanted: [Codec: Int], window: Range<Int>, batch: Int, in splice: Splice) {
    isRendering = true
    deck.run { [self] deck in
      let rendered = deck.render(RenderOrder(wanted: wanted, window: window, batch: batch))
      mailbox.post {
        self.isRendering = false
        if self.epoch?.splice == splice { self.store(rendered, in: splice) }
        let isIdle = rendered.isDry && rendered.packets.values.allSatisfy(\.isEmpty)
        if isIdle, self.epoch?.splice == splice {
          self.timer.fire(after: Self.dryInterval)
        } else {
          self.refill()
        }
      }
    }
  }

  private func store(_ rendered: Rendered, in splice: Splice) {
    epoch?.end = rendered.end
    epoch?.isExhausted = rendered.isExhausted
    for (codec, packets) in rendered.packets { epoch?.rings[codec]?.append(packets) }
    if let end = rendered.trackEnd, let overlap = end.checkpoint.map(onCheckpoint) ?? end.overlap {
      onEvent(
        .trackEnded(epoch: splice.epoch, at: end.instant, failure: end.failure, overlap: overlap))
    }
    let end = StreamGrid.start(ofPacket: rendered.end)
    if rendered.isDry, end - EventLoop.now < Self.lastReserve {
      onEvent(.underrun(epoch: splice.epoch, at: end))
    }
    onNewAudio()
  }
}
