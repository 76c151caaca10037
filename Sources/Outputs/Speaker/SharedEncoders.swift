import Audio
import Core

/// Lets speakers that play the same audio in the same format share one encoder. They find each other
/// by the audio itself, so a speaker with a channel or a test sound of its own simply matches no other.
@MainActor
package final class SharedEncoders {
  /// One encoder, and the latest packets that went in and came out.
  fileprivate final class Run {
    private static let keptPackets = 128

    private let encoder: SpeakerEncoder
    private var packets: [(pcm: [UInt8], encoded: [UInt8])] = []
    private var end: Int

    /// `preRoll` is the audio just before `index`.
    init(_ encoder: SpeakerEncoder, from index: Int, preRoll: [[UInt8]]) {
      self.encoder = encoder
      end = index
      for pcm in preRoll { _ = encoder.encode(pcm: pcm) }
    }

    var count: Int { packets.count }

    /// What this same packet has already been encoded as.
    func recall(_ packet: SpeakerCursor.Packet) -> [UInt8]? {
      let place = packets.count - (end - packet.index)
      guard packets.indices.contains(place), packets[place].pcm == packet.pcm else { return nil }
      return packets[place].encoded
    }

    /// Nil unless the packet is the next one.
    func append(_ packet: SpeakerCursor.Packet) -> [UInt8]? {
      guard packet.index == end else { return nil }
      let encoded = encoder.encode(pcm: packet.pcm)
      if packets.count == Self.keptPackets { packets.removeFirst() }
      packets.append((packet.pcm, encoded))
      end += 1
      return encoded
    }
  }

  /// A run lasts while a speaker uses it.
  private struct WeakRun {
    let format: SpeakerFormat
    weak var run: Run?
  }

  private let opusBitsPerSecond: Int
  /// The oldest first.
  private var runs: [WeakRun] = []

  package init(opusKilobits: Int) {
    opusBitsPerSecond = 1000 * opusKilobits
  }

  package var count: Int { runs.count { $0.run != nil } }

  fileprivate func run(holding packet: SpeakerCursor.Packet, as format: SpeakerFormat) -> Run? {
    runs.first { $0.format == format && $0.run?.recall(packet) != nil }?.run
  }

  fileprivate func makeRun(as format: SpeakerFormat, from index: Int, preRoll: [[UInt8]]) -> Run {
    let encoder = SpeakerEncoder(format, opusBitsPerSecond: opusBitsPerSecond)
    let run = Run(encoder, from: index, preRoll: preRoll)
    runs.removeAll { $0.run == nil }
    runs.append(WeakRun(format: format, run: run))
    return run
  }
}

/// One speaker's use of the shared encoders.
@MainActor
struct SpeakerEncoding {
  private static let preRollPackets = 4

  let format: SpeakerFormat
  private let encoders: SharedEncoders
  private var run: SharedEncoders.Run?
  private var recent: [SpeakerCursor.Packet] = []
  private var packetCount = 0

  init(_ format: SpeakerFormat, by encoders: SharedEncoders) {
    self.format = format
    self.encoders = encoders
  }

  /// What a FLAC decoder needs first. Empty for the other codecs.
  var header: [UInt8] { format.codec == .flac ? FLACFrame.streamHeader(for: format) : [] }

  /// The packet in the speaker's format, and when its first decoded frame should be played.
  mutating func encode(_ packet: SpeakerCursor.Packet) -> (bytes: [UInt8], instant: ServerInstant) {
    guard format != SpeakerFormat(.pcm) else { return (packet.pcm, packet.instant) }
    if recent.last?.index != packet.index - 1 { recent = [] }
    var bytes = shared(packet)
    if format.codec == .flac { bytes = FLACFrame.numbered(bytes, packetCount) }
    recent = recent.suffix(Self.preRollPackets - 1) + [packet]
    packetCount += 1
    return (bytes, packet.instant - format.delay)
  }

  private mutating func shared(_ packet: SpeakerCursor.Packet) -> [UInt8] {
    // A speaker's first packet fades in, and so matches nobody's. It looks again with its second.
    if let run, run.count > 1, let bytes = run.recall(packet) ?? run.append(packet) { return bytes }
    run = encoders.run(holding: packet, as: format) ?? run
    if let bytes = run?.recall(packet) ?? run?.append(packet) { return bytes }
    run = encoders.makeRun(as: format, from: packet.index, preRoll: recent.map(\.pcm))
    return run?.append(packet) ?? []
  }
}
