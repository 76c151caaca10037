package import Core
import Posix
package import Runtime
package import Stream

/// Keeps a room's stream filled ahead of the clock, by sending orders to its renderer.
@MainActor
package final class RenderPacer: StreamProducer {
  private static let refillInterval = TimeSpan.milliseconds(500)
  private static let renderAhead = RoomStream.musicLead + refillInterval + .milliseconds(300)
  /// A new epoch is rendered `firstLead + leadGrowth × its age` ahead, up to `renderAhead`. In a
  /// storm of seeks most epochs are replaced at once, and so cost little to render and send.
  private static let firstLead = TimeSpan.milliseconds(600)
  private static let leadGrowth = 8
  private static let growthInterval = TimeSpan.milliseconds(50)
  /// A batch of 25 takes about 3 ms to encode as Opus. An epoch's first is smaller, to be out soon.
  private static let batchPackets = 25
  private static let firstBatchPackets = 12
  /// A room that nobody hears reads a little this often, to notice a drive that has gone.
  private static let unheardCheckInterval = TimeSpan.seconds(20)
  private static let retryInterval = TimeSpan.milliseconds(80)

  private struct Epoch {
    let splice: Splice
    let began: ServerInstant
    /// The first packet not yet rendered.
    var end: Int
    var isExhausted = false
    /// The renderer can skip to this packet without decoding.
    var skippableEnd = 0
  }

  package private(set) lazy var stream = RoomStream(
    producer: self, lead: RoomStream.musicLead, spliceLead: spliceLead)

  /// Set while a live item is rendered, which is always behind by design.
  package var liveDelay: TimeSpan?

  private lazy var renderer = RenderWorker(
    opusBitsPerSecond: opusBitsPerSecond, scheduler: scheduler
  ) { [unowned self] in rendererBlocked() }
  private let opusBitsPerSecond: Int
  private let scheduler: any Scheduler
  private let spliceLead: SpliceLead
  private let onEvent: (PlaybackEvent) -> Void
  /// Nil while the room is silent.
  private var epoch: Epoch?
  private var isRendering = false
  private lazy var timer = scheduler.makeTimer { [unowned self] in refill() }
  private var soughtItem: TrackID?
  private var seekCount = 0
  /// The room waits for the answer to the latest seek.
  private var isSeekUnanswered = false
  /// The item that rendering has reached.
  private var renderedItem: TrackID?
  /// The render in progress is blocked, and the room already waits for it.
  private var isUnderrunReported = false
  private lazy var underrunTimer = scheduler.makeTimer { [unowned self] in reportBlockedRender() }

  package init(
    opusBitsPerSecond: Int, scheduler: any Scheduler, spliceLead: SpliceLead,
    onEvent: @escaping (PlaybackEvent) -> Void
  ) {
    self.opusBitsPerSecond = opusBitsPerSecond
    self.scheduler = scheduler
    self.spliceLead = spliceLead
    self.onEvent = onEvent
  }

  package func streamNeedsCodec() { refill() }

  /// Answered by `seekFinished`, `seekPending` or `seekFailed`.
  package func seek(_ input: MixerInput, to position: MediaTime) {
    if renderer.isBlocked {
      let isReplaced = epoch == nil && renderer.replaceRenderer(toPlay: input.item)
      guard isReplaced else { return scheduler.post { self.onEvent(.seekPending) } }
      isRendering = false
      isUnderrunReported = false
    }
    soughtItem = input.item
    isSeekUnanswered = true
    seekCount += 1
    renderer.run(reading: input.item) { renderer in
      Result { () throws(Failure) in try renderer.cue(input, at: position) }
    } then: { [self, number = seekCount] result in
      let isAwaited = isSeekUnanswered && number == seekCount
      if isAwaited { isSeekUnanswered = false }
      switch result {
      case .success where !isAwaited: break
      case .success(.underWay): seek(input, to: position)
      case .success(.reached): onEvent(.seekFinished)
      case .success(.pending): onEvent(.seekPending)
      case .failure(let failure) where isAwaited: onEvent(.seekFailed(reason: failure.reason))
      case .failure(let failure): onEvent(.preparationFailed(input.item, reason: failure.reason))
      }
    }
  }

  /// Renders a new epoch from where the last seek ended.
  package func start(_ splice: Splice, speed: Rate) {
    epoch = Epoch(splice: splice, began: scheduler.now, end: StreamGrid.packet(at: splice.start))
    renderedItem = soughtItem
    stream.beginAudio(in: splice)
    renderer.run { $0.start(at: splice.start, speed: speed) }
    refill()
  }

  package func follow(with input: MixerInput?) {
    renderedItem = input?.item
    renderer.run { $0.follow(with: input) }
  }

  package func playOn(until checkpoint: MediaTime?) {
    renderer.run { $0.playOn(until: checkpoint) }
  }

  package func fadeOut(over span: TimeSpan) { renderer.run { $0.fadeOut(over: span) } }

  package func stop(keeping item: TrackID?) {
    epoch = nil
    timer.cancel()
    renderer.run { $0.stop(keeping: item) }
  }

  package func close() {
    epoch = nil
    timer.close()
    underrunTimer.close()
    renderer.close()
  }

  package func stopHelperIfIdle() { renderer.stopHelperIfIdle() }

  /// While the source is behind, rendering is tried this often. For live sound, each try costs a message
  /// to every listener.
  private var underrunInterval: TimeSpan {
    liveDelay.map { min(TimeSpan(nanoseconds: $0.nanoseconds / 5), Self.refillInterval) }
      ?? Self.retryInterval
  }

  /// With less audio left than this, the room is told of the underrun, in time for a splice.
  private var minReserve: TimeSpan {
    guard liveDelay != nil else { return SpliceLead.maxSpan + Self.retryInterval * 2 }
    return min(SpliceLead.maxSpan + underrunInterval, underrunInterval * 2)
  }

  private func refill() {
    guard !isRendering, let epoch else { return }
    let now = scheduler.now
    let first = StreamGrid.packet(at: epoch.splice.start)
    let oldest = max(StreamGrid.packet(at: now) - PacketRing.historyPackets, first)
    let grownLead = Self.firstLead + (now - epoch.began) * Self.leadGrowth
    let horizon = StreamGrid.packet(
      at: max(now, epoch.splice.start) + min(grownLead, Self.renderAhead))
    let wanted = stream.trim(before: oldest)

    let rest = wanted.isEmpty ? restWhileUnheard(in: epoch) : .zero
    if rest > Self.refillInterval { return timer.fire(after: rest) }

    let isShort = !epoch.isExhausted && horizon - epoch.end >= Self.firstBatchPackets
    let isCodecBehind = wanted.values.contains { $0 < epoch.end }
    if isShort || isCodecBehind {
      let batch = epoch.end == first ? Self.firstBatchPackets : Self.batchPackets
      render(RenderOrder(wanted: wanted, window: oldest..<horizon, batch: batch), in: epoch.splice)
    } else if !epoch.isExhausted || oldest < epoch.end {
      timer.fire(after: grownLead < Self.renderAhead ? Self.growthInterval : Self.refillInterval)
    }
  }

  /// How long rendering can wait while nobody listens. Each track's end must be rendered, as that tells
  /// the room when it ends.
  private func restWhileUnheard(in epoch: Epoch) -> TimeSpan {
    let trackEnding = StreamGrid.start(ofPacket: epoch.skippableEnd) - Self.renderAhead
    let nextCheck = StreamGrid.start(ofPacket: epoch.end) + Self.unheardCheckInterval
    return min(trackEnding, nextCheck) - scheduler.now
  }

  private func render(_ order: RenderOrder, in splice: Splice) {
    isRendering = true
    let item = renderedItem
    renderer.run(reading: item) {
      $0.render(order)
    } then: { [self] rendered in
      isRendering = false
      underrunTimer.cancel()
      if isUnderrunReported, let item, let reason = rendered.trackEnd?.failure {
        onEvent(.preparationFailed(item, reason: reason))
      }
      isUnderrunReported = false
      if epoch?.splice == splice { publish(rendered, in: splice) }
      let madeNothing = rendered.isUnderrun && rendered.packets.values.allSatisfy(\.isEmpty)
      if madeNothing, epoch?.splice == splice {
        timer.fire(after: underrunInterval)
      } else {
        refill()
      }
    }
  }

  private func rendererBlocked() {
    if isRendering, let epoch {
      let reserve = StreamGrid.start(ofPacket: epoch.end) - scheduler.now
      underrunTimer.fire(after: reserve - minReserve)
    }
    guard isSeekUnanswered else { return }
    isSeekUnanswered = false
    onEvent(.seekPending)
  }

  /// The room then waits where its audio ends. Otherwise its clock would run on through the silence.
  private func reportBlockedRender() {
    guard let epoch, !epoch.isExhausted else { return }
    isUnderrunReported = true
    // While nobody listened, the clock has run past what was rendered.
    let end = StreamGrid.start(ofPacket: epoch.end)
    onEvent(.underrun(epoch: epoch.splice.epoch, at: max(end, scheduler.now)))
  }

  private func publish(_ rendered: Rendered, in splice: Splice) {
    epoch?.end = rendered.end
    epoch?.isExhausted = rendered.isExhausted
    epoch?.skippableEnd = rendered.skippableEnd
    stream.append(rendered.packets, isSourceBehind: rendered.isUnderrun)
    if let trackEnd = rendered.trackEnd { onEvent(trackEnd.event(in: splice.epoch)) }
    let end = StreamGrid.start(ofPacket: rendered.end)
    if rendered.isUnderrun, end - scheduler.now < minReserve {
      onEvent(.underrun(epoch: splice.epoch, at: end))
    }
    // Only now does the timeline say which track the new packets belong to.
    stream.wakeOutputs()
  }
}

extension TrackEnd {
  fileprivate func event(in epoch: UInt32) -> PlaybackEvent {
    guard let checkpoint else {
      return .trackEnded(epoch: epoch, at: instant, failure: failure, overlap: overlap)
    }
    return .reachedCheckpoint(Checkpoint(epoch: epoch, instant: instant, position: checkpoint))
  }
}
