import Core
import Stream

/// A Snapcast or Sendspin speaker's place in a room's stream. Such a speaker cannot splice: it can only discard
/// all that it holds. So it is sent little ahead, and most changes need no discarding.
struct SpeakerCursor {
  /// When a speaker is sent its audio. The counts are of packets.
  struct Pace {
    /// The speaker plays each packet this long before its instant, for a delay that it knows of.
    var early = 0
    /// How far ahead audio is sent. The speaker rides out a stall of this length, and must discard for a
    /// queue edit this near a track's end.
    var ahead = 60
    /// The time that it is given to start again after discarding.
    var restart = 7
    /// A speaker that cannot discard plays what it holds, and then goes on with the new audio.
    var canDiscard = true
  }

  /// What the speaker's audio is made from.
  struct Inputs: Equatable {
    let splice: Splice
    let signal: Signal?
    let delay: TimeSpan
    let channel: ChannelMode
    var talkOver: TalkOver?
    /// For a speaker whose volume cannot be set. A change counts from the next packet.
    var gain = 1.0
  }

  struct Packet {
    /// Its place on the stream's grid.
    let index: Int
    let pcm: [UInt8]
    /// When the speaker should play it.
    let instant: ServerInstant
  }

  struct Batch {
    /// The speaker must discard what it holds first.
    var discards = false
    var packets: [Packet] = []
  }

  static let batchPackets = 16
  /// The music waits for a late voice only while the speaker has more than this to play.
  private static let reservePackets = 7

  private let member: MemberID
  private var inputs: Inputs?
  private var mustRestart = true
  /// The speaker has been sent all that there is for a resting room.
  private var isResting = false
  private var next = 0
  private var fadesIn = true
  /// The latest track change in what has been sent.
  private var sentJoin = ServerInstant.origin

  init(member: MemberID) {
    self.member = member
  }

  /// What the speaker holds is no longer what it should play.
  mutating func invalidate() { mustRestart = true }

  /// `ring` is the room's PCM, and `timeline` says which packets it lacks for good.
  mutating func take(
    from ring: PacketRing?, voice voiceRing: PacketRing? = nil, timeline: Timeline, inputs: Inputs,
    pace: Pace, limit: Int, now: ServerInstant
  ) -> Batch {
    let present = StreamGrid.packet(at: now + inputs.delay) + pace.early
    let epochFirst = StreamGrid.packet(at: inputs.splice.start)
    let isOutdated = isOutdated(by: inputs, now: now)
    var batch = Batch(discards: isOutdated && pace.canDiscard)
    if isOutdated, let old = self.inputs {
      // With a new delay, the next packet is the one that is now due when the last has been played.
      next += Int(((inputs.delay - old.delay).seconds / StreamGrid.packetSpan.seconds).rounded())
      fadesIn = true
    }
    self.inputs = inputs
    mustRestart = false
    if batch.discards || next < present {
      // Old audio that was still to be heard is gone, so the speaker is silent until the splice.
      next = present + pace.restart
      fadesIn = true
    }
    if exchange(&isResting, with: false) { next = max(next, present + pace.restart) }
    let mix = SpeakerMix(
      member: member, channel: inputs.channel, signal: inputs.signal, gain: inputs.gain)
    while next < present + pace.ahead, batch.packets.count < limit {
      let instant = StreamGrid.start(ofPacket: next)
      let music = ring?.packets(from: next, count: 1).first
      let segment = timeline.segment(at: instant)
      let isComing = next >= max(epochFirst, ring?.first ?? 0) && segment.isPlaying
      if music == nil, isComing { break }
      let voice = voiceRing?.packets(from: next, count: 1).first
      let canWait = next > present + Self.reservePackets
      if voice == nil, canWait, inputs.talkOver?.hasVoice(at: instant) == true { break }
      // A resting room sends nothing once the speaker has had a little silence to end on.
      let isIdle =
        music == nil && !timeline.last.isPlaying && instant > timeline.last.start + .seconds(1)
        && inputs.talkOver?.isOver(at: instant) != false
      isResting = isIdle && inputs.signal.map { instant > $0.end } ?? true
      if isResting { break }
      var sound = music
      if let talkOver = inputs.talkOver, talkOver.affects(packet: next) {
        var samples = [Int16](pcmPacket: music)
        talkOver.mix(voice, into: &samples, packet: next)
        sound = samples.map(\.littleEndian).withUnsafeBytes { Array($0) }
      }
      let pcm = mix.packet(next, music: sound, fadesIn: fadesIn)
      batch.packets.append(Packet(index: next, pcm: pcm, instant: instant - inputs.delay))
      fadesIn = sound == nil
      sentJoin = timeline.segment(at: instant + StreamGrid.packetSpan).start
      next += 1
    }
    return batch
  }

  private func isOutdated(by new: Inputs, now: ServerInstant) -> Bool {
    guard let old = inputs, !mustRestart else { return true }
    let sentUntil = StreamGrid.start(ofPacket: next)
    guard old.delay == new.delay, old.channel == new.channel else { return true }
    let signals = old.signal == new.signal ? [] : [old.signal, new.signal].compactMap(\.self)
    if signals.contains(where: { $0.silences(member) && $0.start < sentUntil && $0.end > now }) {
      return true
    }
    if let talk = new.talkOver?.splice, talk != old.talkOver?.splice, talk.start < sentUntil {
      return true
    }
    guard old.splice != new.splice else { return false }
    // A seamless epoch copies the last one up to the end of the track that it starts in.
    return new.splice.isSeamless ? sentJoin > new.splice.start : new.splice.start < sentUntil
  }
}
