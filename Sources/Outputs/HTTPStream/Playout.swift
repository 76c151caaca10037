import Core
import Stream

/// Plays a stream's epochs out as one unbroken run of samples, as a speaker would: silence where
/// there is no audio, and a short fade on each side of a splice. It hands samples over only once
/// their time has passed, when no splice can change them any more.
struct Playout {
  /// Packets are copied this far ahead, because a stream drops its old epoch as soon as a splice is
  /// decided. A splice lies 2 s ahead at most, in a quiz's count-in.
  private static let aheadPackets = 150
  /// Samples are handed over this long after their time, in case a new epoch's first packets are late.
  private static let lag = TimeSpan.milliseconds(100)
  /// After a longer freeze of the server, the rest is left out.
  private static let maxPacketsAtOnce = 500
  private static let fadeFrames = 480

  private var packets: [Int: [UInt8]] = [:]
  private var voice: [Int: [UInt8]] = [:]
  /// The packets at which one sound is cut to another.
  private var cuts: Set<Int> = []
  /// The next packet to hand over.
  private var next: Int
  private var wasSilent = true

  init(startingAt instant: ServerInstant) {
    next = StreamGrid.packet(at: instant)
  }

  /// Drops all audio from the splice on.
  mutating func cut(at splice: Splice) {
    let first = StreamGrid.packet(at: splice.start)
    packets = packets.filter { $0.key < first }
    cuts = cuts.filter { $0 < first }
    if !splice.isSeamless, first >= next { cuts.insert(first) }
  }

  /// Call this at least twice a second, when a new epoch has audio, and before a splice.
  /// A leader's ring also holds packets from before `start`, when this room joined it.
  mutating func collect(from ring: PacketRing, since start: ServerInstant, now: ServerInstant) {
    let first = max(next, ring.first, StreamGrid.packet(at: start))
    let count = max(StreamGrid.packet(at: now) + Self.aheadPackets - first, 0)
    for (index, packet) in zip(first..., ring.packets(from: first, count: count)) {
      packets[index] = packet
    }
  }

  mutating func collectVoice(from ring: PacketRing) {
    let first = max(next, ring.first)
    for (index, packet) in zip(first..., ring.packets(from: first, count: Self.aheadPackets)) {
      voice[index] = packet
    }
  }

  /// Interleaved stereo, from where the last call stopped.
  mutating func takeSamples(now: ServerInstant, talkOver: TalkOver? = nil, fade: Fade? = nil)
    -> [Int16]
  {
    let end = max(StreamGrid.packet(at: now - Self.lag), next)
    let samples = (next..<end).suffix(Self.maxPacketsAtOnce).flatMap { index in
      var samples = fadedPacket(index)
      talkOver?.mix(voice[index], into: &samples, packet: index)
      guard let level = fade?.level(at: StreamGrid.start(ofPacket: index)), level < 1 else {
        return samples
      }
      // The page squares a volume too.
      return samples.map { Int16(Double($0) * level * level) }
    }
    next = end
    packets = packets.filter { $0.key >= end }
    voice = voice.filter { $0.key >= end }
    cuts = cuts.filter { $0 >= end }
    return samples
  }

  private mutating func fadedPacket(_ index: Int) -> [Int16] {
    let fadesIn = wasSilent || cuts.contains(index)
    let fadesOut = packets[index + 1] == nil || cuts.contains(index + 1)
    wasSilent = packets[index] == nil
    var samples = [Int16](pcmPacket: packets[index])
    guard fadesIn || fadesOut else { return samples }
    for offset in 0..<Self.fadeFrames * StreamGrid.channels {
      let gain = Float(offset / StreamGrid.channels) / Float(Self.fadeFrames)
      let fromEnd = samples.count - 1 - offset
      if fadesIn { samples[offset] = Int16(Float(samples[offset]) * gain) }
      if fadesOut { samples[fromEnd] = Int16(Float(samples[fromEnd]) * gain) }
    }
    return samples
  }
}
