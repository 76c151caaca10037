package import Core
package import Media
package import Posix
import Stream

/// What to render next.
package struct RenderOrder: Sendable {
  /// For each codec that someone hears, the first packet that its ring lacks.
  let wanted: [Codec: Int]
  /// The packets worth having: earlier ones are past, and later ones can wait.
  let window: Range<Int>
  /// The most packets to make of each kind, so that a seek does not wait long behind them.
  let batch: Int

  package init(wanted: [Codec: Int], window: Range<Int>, batch: Int) {
    self.wanted = wanted
    self.window = window
    self.batch = batch
  }
}

/// The answer to a `RenderOrder`.
package struct Rendered: Sendable {
  /// For each codec ordered, packets from the one that it wanted on.
  package var packets: [Codec: [[UInt8]]] = [:]
  package var trackEnd: TrackEnd?
  /// The first packet not yet rendered.
  package var end = 0
  /// Audio before this packet that nobody hears can be skipped, and need not be rendered.
  package var skippableEnd = 0
  /// `end` will grow no further in this epoch.
  package var isExhausted = true
  /// `end` can grow only when the source has more.
  package var isUnderrun = false
}

/// Turns a room's sources into packets: it opens them, mixes them and encodes the result. It lives
/// on a playback thread and decides nothing.
package struct Renderer {
  /// The playing track, a spare of it for seeks, and the next: rendering may have run on into that
  /// when someone pauses.
  private static let maxOpenSources = 3

  private let opusBitsPerSecond: Int
  private let helper: Helper
  /// Least recently used first.
  private var sources: [(item: TrackID, source: any AudioSource)] = []
  /// What the last seek has made ready for the next epoch.
  private var cued: (source: any AudioSource, input: MixerInput)?

  private var mixer: Mixer?
  /// The input that is to follow, while its source is still pending.
  private var pendingInput: MixerInput?
  /// Kept so that a codec can start in mid-stream, for a new listener.
  private var pcm = PacketRing(first: 0)
  private var encoders: [Codec: (encoder: any PacketEncoder, next: Int)] = [:]

  package init(opusBitsPerSecond: Int, helper: Helper) {
    self.opusBitsPerSecond = opusBitsPerSecond
    self.helper = helper
  }

  /// Positions a spare source, and leaves what is playing alone.
  package mutating func cue(_ input: MixerInput, at position: MediaTime) throws(Failure)
    -> SeekProgress
  {
    cued = nil
    guard let source = try spareSource(for: input) else { return .pending }
    let progress = try source.move(to: position)
    if progress == .reached { cued = (source, input) }
    return progress
  }

  /// Begins an epoch with what was last cued.
  package mutating func start(at instant: ServerInstant, speed: Rate = .normal) {
    pendingInput = nil
    // The room may have come to rest in the very event that began this epoch.
    cued?.input.speed = speed == .paused ? .normal : speed
    let mixer = Mixer(start: instant)
    if let (source, input) = cued.take() {
      mixer.play(source, as: input)
    } else {
      mixer.finish()
    }
    self.mixer = mixer
    pcm = PacketRing(first: StreamGrid.packet(at: instant))
    encoders = [:]
  }

  /// Answers a checkpoint: the track goes on to another, or to its end.
  package func playOn(until position: MediaTime?) { mixer?.playOn(until: position) }

  /// Answers a checkpoint: the track fades out from there. Then call `follow`.
  package func fadeOut(over span: TimeSpan) { mixer?.fadeOut(over: span) }

  /// Goes on after a track's end with another, or with none.
  package mutating func follow(with input: MixerInput?) {
    pendingInput = nil
    guard let input else {
      mixer?.finish()
      return
    }
    do {
      if let source = try spareSource(for: input), try source.move(to: input.start) == .reached {
        mixer?.play(source, as: input)
      } else {
        pendingInput = input
      }
    } catch {
      mixer?.endTrack(failure: error)
    }
  }

  /// Ends the epoch. One source of `item` stays open, for a quick resume.
  package mutating func stop(keeping item: TrackID?) {
    mixer = nil
    pendingInput = nil
    encoders = [:]
    pcm = PacketRing(first: 0)
    sources = sources.filter { $0.item == item }.suffix(1)
  }

  /// Closes every source here, as closing one may block.
  mutating func close() {
    stop(keeping: nil)
    cued = nil
  }

  package mutating func render(_ order: RenderOrder) -> Rendered {
    var result = Rendered()
    guard let mixer else { return result }
    if let pendingInput { follow(with: pendingInput) }
    let skipped = mixer.skip(toward: StreamGrid.start(ofPacket: order.window.lowerBound))
    if skipped > 0 { pcm = PacketRing(first: pcm.end + skipped) }
    let fresh = mixer.render(count: max(min(order.batch, order.window.upperBound - pcm.end), 0))
    pcm.append(fresh.packets)
    pcm.forget(before: min(order.window.lowerBound, pcm.end))
    encoders = encoders.filter { order.wanted[$0.key] == $0.value.next }
    for (codec, first) in order.wanted {
      result.packets[codec] = encode(
        pcm.packets(from: first, count: order.batch), as: codec, from: first)
    }
    result.trackEnd = fresh.end
    result.end = pcm.end
    result.skippableEnd = StreamGrid.packet(at: mixer.skippableEnd)
    result.isExhausted = mixer.isExhausted
    result.isUnderrun = fresh.packets.isEmpty && (mixer.isUnderrun || pendingInput != nil)
    return result
  }

  private mutating func encode(_ packets: ArraySlice<[UInt8]>, as codec: Codec, from first: Int)
    -> [[UInt8]]
  {
    guard
      let encoder = encoders[codec]?.encoder
        ?? codec.makeEncoder(opusBitsPerSecond: opusBitsPerSecond)
    else { return [] }
    encoders[codec] = (encoder, first + packets.count)
    return packets.map(encoder.encode)
  }

  /// An open source of the item that nothing is reading. Nil while the item is pending.
  private mutating func spareSource(for input: MixerInput) throws(Failure) -> (any AudioSource)? {
    sources.removeAll { $0.item == input.item && !input.opener.canReuse($0.source) }
    let spareIndex = sources.lastIndex {
      $0.item == input.item && mixer?.isReading($0.source) != true && $0.source !== cued?.source
    }
    let spare = spareIndex.map { sources.remove(at: $0).source }
    let source = if let spare { spare } else { try input.opener.open(helper: helper) }
    guard let source else { return nil }
    sources = sources.suffix(Self.maxOpenSources - 1) + [(input.item, source)]
    return source
  }
}

extension AudioSource {
  /// A source that cannot seek plays on from where it is.
  fileprivate func move(to position: MediaTime) throws(Failure) -> SeekProgress {
    guard let seekable = self as? any SeekableSource else { return .reached }
    return try seekable.seek(toFrame: Int(position.ticks(perSecond: Int64(sampleRate)) ?? 0))
  }
}
