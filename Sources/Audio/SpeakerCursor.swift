package import Core

/// A Snapcast speaker's place in a room's stream. Such a speaker cannot splice: it can only discard
/// all that it holds. So it is sent little ahead, and most changes need no discarding.
package struct SpeakerCursor {
  /// What the speaker's audio is made from.
  package struct Source: Equatable {
    let splice: Splice
    let signal: Signal?
    let delay: TimeSpan
    let channel: ChannelMode

    package init(splice: Splice, signal: Signal?, settings: DeviceSettings) {
      self.splice = splice
      self.signal = signal
      (delay, channel) = (settings.delay, settings.channel)
    }
  }

  package struct Batch {
    /// The speaker must discard what it holds first.
    package var discards = false
    /// With the instants at which the speaker should play them.
    package var packets: [(pcm: [UInt8], instant: ServerInstant)] = []
  }

  /// Beyond its delay. It rides out a stall this long, and a queue edit this near a track's end.
  private static let aheadPackets = 60
  /// What a speaker is given to start again after discarding.
  private static let restartPackets = 7
  private static let batchPackets = 16

  private let member: MemberID
  private var source: Source?
  private var next = 0
  private var fadesIn = true
  /// The latest track change in what has been sent.
  private var sentJoin = ServerInstant.origin

  package init(member: MemberID) {
    self.member = member
  }

  /// `ring` is the room's PCM, and `timeline` says which packets it lacks for good.
  package mutating func take(
    from ring: PacketRing?, timeline: Timeline, source: Source, now: ServerInstant
  ) -> Batch {
    let present = StreamGrid.packet(at: now + source.delay)
    let epochFirst = StreamGrid.packet(at: source.splice.start)
    var batch = Batch()
    batch.discards = isOutdated(by: source, now: now)
    self.source = source
    if batch.discards || next < present {
      // Old audio that was still to be heard is gone, so the speaker is silent until the splice.
      (next, fadesIn) = (present + Self.restartPackets, true)
    }
    let mix = SpeakerMix(member: member, channel: source.channel, signal: source.signal)
    while next < present + Self.aheadPackets, batch.packets.count < Self.batchPackets {
      let instant = StreamGrid.start(ofPacket: next)
      let music = ring?.packets(from: next, count: 1).first
      let segment = timeline.segment(at: instant)
      let isComing = next >= max(epochFirst, ring?.first ?? 0) && segment.isPlaying
      if music == nil, isComing { break }
      // A resting room sends nothing once the speaker has had a little silence to end on.
      let isIdle =
        music == nil && !timeline.last.isPlaying && instant > timeline.last.start + .seconds(1)
      if isIdle, source.signal.map({ instant > $0.end }) ?? true { break }
      batch.packets.append(
        (mix.packet(next, music: music, fadesIn: fadesIn), instant - source.delay))
      fadesIn = music == nil
      sentJoin = timeline.segment(at: instant + StreamGrid.packetSpan).start
      next += 1
    }
    return batch
  }

  private func isOutdated(by new: Source, now: ServerInstant) -> Bool {
    guard let old = source else { return true }
    let sentUntil = StreamGrid.start(ofPacket: next)
    guard old.delay == new.delay, old.channel == new.channel else { return true }
    let signals = old.signal == new.signal ? [] : [old.signal, new.signal].compactMap(\.self)
    if signals.contains(where: { $0.silences(member) && $0.start < sentUntil && $0.end > now }) {
      return true
    }
    guard old.splice != new.splice else { return false }
    // A seamless epoch copies the last one up to the end of the track that it starts in.
    return new.splice.isSeamless ? sentJoin > new.splice.start : new.splice.start < sentUntil
  }
}
