package import Core

/// Fills a stream with packets.
@MainActor
package protocol StreamProducer: AnyObject {
  /// An output has subscribed to a codec that the stream does not hold yet.
  func streamNeedsCodec()
}

/// Reads a stream through a `Subscription`.
@MainActor
package protocol StreamOutput: AnyObject {
  /// Called when a new epoch has its first packets, and after `Subscription.waitForAudio`.
  func streamHasAudio()
  /// Called at every splice, while the stream still holds the epoch that it ends.
  func streamWillSplice(_ splice: Splice)
}

extension StreamOutput {
  package func streamWillSplice(_ splice: Splice) {}
}

/// A room's audio on its way from a producer to the outputs, neither of which knows the other.
///
/// An **epoch** is the audio from one splice on: each seek, pause or resume starts a new one. The
/// stream holds only the current epoch, as one ring of packets for each codec that an output wants.
///
/// A stream can **follow** another. Its outputs then read the leader's rings, so nothing is encoded or
/// copied for them, and they count as the leader's own.
@MainActor
package final class RoomStream {
  /// A listener is topped up to here every 2 s, and so is always 6 s ahead.
  package static let musicLead = TimeSpan.milliseconds(8200)
  /// Only an announcement gets this far ahead. A Snapcast speaker holds 1.2 s.
  package static let voiceLead = TimeSpan.milliseconds(1600)

  /// How far ahead of the clock audio is sent.
  package let lead: TimeSpan
  /// What is heard when, as listeners may know it. Its splice names the current epoch.
  package private(set) var timeline = Timeline()
  /// Turns the timeline of whoever produces the audio into `timeline`.
  package private(set) var numbering = EpochNumbering()

  private weak var producer: (any StreamProducer)?
  /// As this stream's own producer gave it.
  private var producedTimeline = Timeline()
  private var newestEpoch: UInt32 = 0
  /// Nil while the epoch is one of silence.
  private var rings: [Codec: PacketRing]?
  private var isProducerBehind = false
  private var subscriptions: [ObjectIdentifier: Subscription] = [:]
  private weak var leader: RoomStream?
  private var followers: [RoomStream] = []

  // These three include the followers' subscriptions.
  private var subscriberCounts: [Codec: Int] = [:]
  private var subscriberDelays: SpliceLead
  /// The subscriptions whose outputs are to be told of the next packets.
  private var waiting: [ObjectIdentifier: Subscription] = [:]

  package init(producer: any StreamProducer, lead: TimeSpan, spliceLead: SpliceLead) {
    self.producer = producer
    self.lead = lead
    subscriberDelays = spliceLead
  }

  /// How much notice the subscribers need of a splice.
  package var spliceLead: SpliceLead { source.subscriberDelays }
  /// The source has no more audio for now, so the stream is short of its lead.
  package var isSourceBehind: Bool { source.isProducerBehind }
  package var isFollowing: Bool { leader != nil }

  /// The stream that holds the packets.
  private var source: RoomStream { leader ?? self }

  /// Switches to the audio of `new`, which must not follow a stream itself, or with nil back to the
  /// producer's. The outputs see a splice at `start`.
  package func follow(_ new: RoomStream?, from start: ServerInstant) {
    guard new !== leader else { return }
    let produced = (new ?? self).producedTimeline
    numbering = EpochNumbering(after: newestEpoch, entering: produced.splice, at: start)
    show(produced)
    for subscription in subscriptions.values { source.uncount(subscription) }
    leader?.followers.removeAll { $0 === self }
    leader = new
    new?.followers.append(self)
    for subscription in subscriptions.values { source.count(subscription) }
    for subscription in subscriptions.values { subscription.output?.streamHasAudio() }
  }

  // MARK: For outputs

  /// `delay` is the time from the server's socket to the listener's ear. For relays it is all the
  /// notice that they need of a splice. Follow with `cancel`.
  package func subscribe(
    _ output: any StreamOutput, at cursor: RingCursor, delay: TimeSpan, forRelays: Bool = false
  ) -> Subscription {
    let subscription = Subscription(
      stream: self, output: output, cursor: cursor, delay: delay, isForRelays: forRelays)
    subscriptions[ObjectIdentifier(subscription)] = subscription
    source.count(subscription)
    return subscription
  }

  /// A follower's subscribers are counted by its leader.
  package func subscriberCount(_ codec: Codec) -> Int { subscriberCounts[codec] ?? 0 }

  // MARK: For the producer

  /// A timeline with a new splice ends the current epoch, and its packets are dropped.
  package func update(_ new: Timeline) {
    if leader == nil { show(new) }
    for follower in followers { follower.show(new) }
    if new.splice != producedTimeline.splice {
      rings = nil
      isProducerBehind = false
    }
    producedTimeline = new
  }

  /// Says that the epoch which starts at `splice` will have audio.
  package func beginAudio(in splice: Splice) {
    guard splice == producedTimeline.splice, leader == nil else { return }
    rings = [:]
    waiting = subscriptions
    for follower in followers { waiting.merge(follower.subscriptions) { first, _ in first } }
  }

  /// Forgets the packets before `oldest`, and the codecs that nobody wants any more. Returns, for
  /// each codec that is wanted, the first packet that its ring lacks.
  package func trim(before oldest: Int) -> [Codec: Int] {
    guard var kept = rings.take()?.filter({ subscriberCounts[$0.key] != nil }) else { return [:] }
    for codec in subscriberCounts.keys {
      kept[codec, default: PacketRing(first: oldest)].forget(before: oldest)
    }
    rings = kept
    return kept.mapValues(\.end)
  }

  /// `packets` must start where `trim` said. Follow with `wakeOutputs`.
  package func append(_ packets: [Codec: [[UInt8]]], isSourceBehind: Bool) {
    for (codec, new) in packets { rings?[codec]?.append(new) }
    isProducerBehind = isSourceBehind
  }

  package func wakeOutputs() {
    let woken = exchange(&waiting, with: [:])
    for subscription in woken.values { subscription.output?.streamHasAudio() }
  }

  // MARK: For a producer that copies another stream

  /// Adds packets of the current epoch, of which the ring may have some already. If they leave a gap,
  /// the ring starts again with them. Follow with `wakeOutputs`.
  package func copy(_ packets: [[UInt8]], from first: Int, as codec: Codec) {
    if rings?[codec] == nil { waiting = subscriptions }
    if rings == nil { rings = [:] }
    var ring = rings?.removeValue(forKey: codec) ?? PacketRing(first: first)
    if first > ring.end { ring = PacketRing(first: first) }
    ring.append(packets.dropFirst(ring.end - first))
    rings?[codec] = ring
  }

  /// Forgets the packets before `oldest`, and all of any codec that is not `kept`.
  package func forget(before oldest: Int, keeping kept: Set<Codec>) {
    for codec in Codec.allCases {
      if kept.contains(codec) { rings?[codec]?.forget(before: oldest) } else { rings?[codec] = nil }
    }
  }

  // MARK: For subscriptions

  var hasAudio: Bool { source.rings != nil }

  func ring(_ codec: Codec) -> PacketRing? { source.rings?[codec] }

  func addWaiting(_ subscription: Subscription) {
    source.waiting[ObjectIdentifier(subscription)] = subscription
  }

  func changeDelay(of subscription: Subscription, _ change: () -> Void) {
    source.subscriberDelays.remove(subscription)
    change()
    source.subscriberDelays.add(subscription)
  }

  func remove(_ subscription: Subscription) {
    let removed = subscriptions.removeValue(forKey: ObjectIdentifier(subscription))
    if removed != nil { source.uncount(subscription) }
  }

  private func show(_ produced: Timeline) {
    let new = numbering.apply(to: produced)
    if new.splice != timeline.splice {
      for subscription in subscriptions.values { subscription.output?.streamWillSplice(new.splice) }
    }
    timeline = new
    newestEpoch = max(newestEpoch, new.splice.epoch)
  }

  private func count(_ subscription: Subscription) {
    subscriberCounts[subscription.codec, default: 0] += 1
    subscriberDelays.add(subscription)
    if rings?[subscription.codec] == nil { producer?.streamNeedsCodec() }
  }

  private func uncount(_ subscription: Subscription) {
    waiting[ObjectIdentifier(subscription)] = nil
    let remaining = subscriberCount(subscription.codec) - 1
    subscriberCounts[subscription.codec] = remaining > 0 ? remaining : nil
    subscriberDelays.remove(subscription)
  }
}

extension SpliceLead {
  @MainActor fileprivate mutating func add(_ subscription: Subscription) {
    if subscription.isForRelays {
      addRelay(notice: subscription.delay)
    } else {
      add(subscription.delay)
    }
  }

  @MainActor fileprivate mutating func remove(_ subscription: Subscription) {
    if subscription.isForRelays {
      removeRelay(notice: subscription.delay)
    } else {
      remove(subscription.delay)
    }
  }
}
