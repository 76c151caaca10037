import Core
import Stream

/// A Snapcast speaker's place in a room's stream. Such a speaker cannot splice: it can only discard
/// all that it holds. So it is sent little ahead, and most changes need no discarding.
struct SnapcastCursor {
  /// What the speaker's audio is made from.
  struct Inputs: Equatable {
    let splice: Splice
    let signal: Signal?
    let delay: TimeSpan
    let channel: ChannelMode
    var talkOver: TalkOver?
  }

  struct Batch {
    /// The speaker must discard what it holds first.
    var discards = false
    /// Each with the instant at which the speaker should play it.
    var packets: [(pcm: [UInt8], instant: ServerInstant)] = []
  }

  /// How far ahead a speaker is sent audio, beyond its delay. It rides out a stall of this length.
  /// A queue edit this near a track's end makes it discard.
  private static let aheadPackets = 60
  /// The time that a speaker is given to start again after discarding.
  private static let restartPackets = 7
  private static let batchPackets = 16

  private let member: MemberID
  private var inputs: Inputs?
  private var next = 0
  private var fadesIn = true
  /// The latest track change in what has been sent.
  private var sentJoin = ServerInstant.origin

  init(member: MemberID) {
    self.member = member
  }

  /// `ring` is the room's PCM, and `timeline` says which packets it lacks for good.
  mutating func take(
    from ring: PacketRing?, voice voiceRing: PacketRing? = nil, timeline: Timeline, inputs: Inputs,
    now: ServerInstant
  ) -> Batch {
    let present = StreamGrid.packet(at: now + inputs.delay)
    let epochFirst = StreamGrid.packet(at: inputs.splice.start)
    var batch = Batch()
    batch.discards = isOutdated(by: inputs, now: now)
    self.inputs = inputs
    if batch.discards || next < present {
      // Old audio that was still to be heard is gone, so the speaker is silent until the splice.
      next = present + Self.restartPackets
      fadesIn = true
    }
    let mix = SnapcastMix(member: member, channel: inputs.channel, signal: inputs.signal)
    while next < present + Self.aheadPackets, batch.packets.count < Self.batchPackets {
      let instant = StreamGrid.start(ofPacket: next)
      let music = ring?.packets(from: next, count: 1).first
      let segment = timeline.segment(at: instant)
      let isComing = next >= max(epochFirst, ring?.first ?? 0) && segment.isPlaying
      if music == nil, isComing { break }
      let voice = voiceRing?.packets(from: next, count: 1).first
      // The music waits for the voice only while the speaker has enough to play.
      let canWait = next > present + Self.restartPackets
      if voice == nil, canWait, inputs.talkOver?.hasVoice(at: instant) == true { break }
      // A resting room sends nothing once the speaker has had a little silence to end on.
      let isIdle =
        music == nil && !timeline.last.isPlaying && instant > timeline.last.start + .seconds(1)
        && inputs.talkOver?.isOver(at: instant) != false
      if isIdle, inputs.signal.map({ instant > $0.end }) ?? true { break }
      var sound = music
      if let talkOver = inputs.talkOver, talkOver.affects(packet: next) {
        var samples = [Int16](pcmPacket: music)
        talkOver.mix(voice, into: &samples, packet: next)
        sound = samples.map(\.littleEndian).withUnsafeBytes { Array($0) }
      }
      batch.packets.append(
        (mix.packet(next, music: sound, fadesIn: fadesIn), instant - inputs.delay))
      fadesIn = sound == nil
      sentJoin = timeline.segment(at: instant + StreamGrid.packetSpan).start
      next += 1
    }
    return batch
  }

  private func isOutdated(by new: Inputs, now: ServerInstant) -> Bool {
    guard let old = inputs else { return true }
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
