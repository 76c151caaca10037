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
@MainActor
package final class RoomStream {
  /// How far ahead of the clock audio is sent.
  package let lead: TimeSpan
  /// What is heard when, as listeners may know it. Its splice names the current epoch.
  package private(set) var timeline = Timeline()
  /// How much notice the subscribers need of a splice.
  package private(set) var spliceLead: SpliceLead
  /// The source has no more audio for now, so the stream is short of its lead.
  package private(set) var isSourceBehind = false

  private weak var producer: (any StreamProducer)?
  /// Nil while the epoch is one of silence.
  private var rings: [Codec: PacketRing]?
  private var subscriberCounts: [Codec: Int] = [:]
  private var subscriptions: [ObjectIdentifier: Subscription] = [:]
  /// The subscriptions whose outputs are to be told of the next packets.
  private var waiting: [ObjectIdentifier: Subscription] = [:]

  package init(producer: any StreamProducer, lead: TimeSpan, spliceLead: SpliceLead) {
    self.producer = producer
    self.lead = lead
    self.spliceLead = spliceLead
  }

  // MARK: For outputs

  /// `delay` is the time from the server's socket to the listener's ear. Follow with `cancel`.
  package func subscribe(_ output: any StreamOutput, at cursor: RingCursor, delay: TimeSpan)
    -> Subscription
  {
    let subscription = Subscription(stream: self, output: output, cursor: cursor, delay: delay)
    subscriptions[ObjectIdentifier(subscription)] = subscription
    subscriberCounts[cursor.codec, default: 0] += 1
    spliceLead.add(delay)
    if ring(cursor.codec) == nil { producer?.streamNeedsCodec() }
    return subscription
  }

  package func subscriberCount(_ codec: Codec) -> Int { subscriberCounts[codec] ?? 0 }

  // MARK: For the producer

  /// A timeline with a new splice ends the current epoch, and its packets are dropped.
  package func update(_ new: Timeline) {
    if new.splice != timeline.splice {
      for subscription in subscriptions.values { subscription.output?.streamWillSplice(new.splice) }
      rings = nil
      isSourceBehind = false
    }
    timeline = new
  }

  /// Says that the epoch which starts at `splice` will have audio.
  package func beginAudio(in splice: Splice) {
    guard splice == timeline.splice else { return }
    rings = [:]
    waiting = subscriptions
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
    self.isSourceBehind = isSourceBehind
  }

  package func wakeOutputs() {
    let woken = exchange(&waiting, with: [:])
    for subscription in woken.values { subscription.output?.streamHasAudio() }
  }

  // MARK: For subscriptions

  var hasAudio: Bool { rings != nil }

  func ring(_ codec: Codec) -> PacketRing? { rings?[codec] }

  func addWaiting(_ subscription: Subscription) {
    waiting[ObjectIdentifier(subscription)] = subscription
  }

  func replaceDelay(_ old: TimeSpan, with new: TimeSpan) {
    spliceLead.remove(old)
    spliceLead.add(new)
  }

  func remove(_ subscription: Subscription) {
    let id = ObjectIdentifier(subscription)
    guard subscriptions[id] != nil else { return }
    subscriptions[id] = nil
    waiting[id] = nil
    let remaining = subscriberCount(subscription.codec) - 1
    subscriberCounts[subscription.codec] = remaining > 0 ? remaining : nil
    spliceLead.remove(subscription.delay)
  }
}
