package import Core
package import Runtime
package import Stream

/// Fills a room's second stream with talk-over. It encodes on the main loop, as a voice comes a few
/// packets at a time and cannot wait behind the music's rendering.
@MainActor
package final class VoiceStream: StreamProducer {
  private static let topUpInterval = TimeSpan.milliseconds(100)
  /// A voice that is less far ahead than this would come too late, and so starts again further on.
  private static let minLead = TimeSpan.milliseconds(100)
  private static let bitsPerSecond = 64_000

  package private(set) lazy var stream = RoomStream(
    producer: self, lead: RoomStream.voiceLead, spliceLead: SpliceLead())

  private let scheduler: any Scheduler
  /// Nil between talk-overs.
  private var pcm: PacketRing?
  private var partialPacket: [Int16] = []
  private var encoders: [Codec: any PacketEncoder] = [:]
  private var isFinished = false
  private lazy var timer = scheduler.makeTimer { [unowned self] in publish() }

  package init(scheduler: any Scheduler) {
    self.scheduler = scheduler
  }

  /// When all that has been added will have been heard.
  package var end: ServerInstant { StreamGrid.start(ofPacket: pcm?.end ?? 0) }

  package func begin(_ splice: Splice) {
    pcm = PacketRing(first: StreamGrid.packet(at: splice.start))
    partialPacket = []
    encoders = [:]
    isFinished = false
    stream.update(Timeline(splice: splice))
    stream.beginAudio(in: splice)
  }

  /// `samples` is interleaved stereo at the stream's rate.
  package func append(_ samples: [Int16]) {
    let now = scheduler.now
    if end < now + Self.minLead {
      pcm?.forget(before: StreamGrid.packet(at: now) - PacketRing.historyPackets)
      let missing = StreamGrid.packet(at: now + TalkOver.delay) - StreamGrid.packet(at: end)
      if pcm != nil { partialPacket += repeatElement(0, count: missing * Mixer.samplesPerPacket) }
    }
    let all = partialPacket + samples
    let whole = all.count - all.count % Mixer.samplesPerPacket
    pcm?.append(
      stride(from: 0, to: whole, by: Mixer.samplesPerPacket).map { start in
        all[start..<start + Mixer.samplesPerPacket].map(\.littleEndian).withUnsafeBytes {
          Array($0)
        }
      })
    partialPacket = Array(all[whole...])
    publish()
  }

  /// Pads with silence: to a whole packet, and one more to carry a codec's delayed tail.
  package func finish() {
    isFinished = true
    append([Int16](repeating: 0, count: 2 * Mixer.samplesPerPacket - partialPacket.count))
  }

  package func close() {
    pcm = nil
    timer.close()
  }

  package func streamNeedsCodec() { publish() }

  private func publish() {
    let now = scheduler.now
    pcm?.forget(before: StreamGrid.packet(at: now) - PacketRing.historyPackets)
    guard let pcm else { return }
    guard !isFinished || pcm.first < pcm.end else {
      self.pcm = nil
      encoders = [:]
      return stream.update(Timeline())
    }
    let horizon = StreamGrid.packet(at: now + RoomStream.voiceLead)
    var packets: [Codec: [[UInt8]]] = [:]
    for (codec, first) in stream.trim(before: pcm.first) {
      guard
        let encoder = encoders[codec] ?? codec.makeEncoder(opusBitsPerSecond: Self.bitsPerSecond)
      else { continue }
      encoders[codec] = encoder
      packets[codec] = pcm.packets(from: first, count: max(horizon - first, 0)).map(encoder.encode)
    }
    stream.append(packets, isSourceBehind: false)
    stream.wakeOutputs()
    timer.fire(after: Self.topUpInterval)
  }
}
