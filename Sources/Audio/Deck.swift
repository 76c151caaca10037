package import Core
package import Media
package import Posix

/// What to render next.
package struct RenderOrder: Sendable {
  /// For each codec that someone hears, the first packet that its ring lacks.
  let wanted: [Codec: Int]
  /// The packets worth having: earlier ones are past, and later ones can wait.
  let window: Range<Int>
  /// The most packets to make of each kind, so that rooms on one thread take turns.
  let batch: Int

  package init(wanted: [Codec: Int], window: Range<Int>, batch: Int) {
    self.wanted = wanted
    self.window = window
    self.batch = batch
  }
}

package struct Rendered: Sendable {
  /// For each codec ordered, packets from the one that it wanted on.
  package var packets: [Codec: [[UInt8]]] = [:]
  package var trackEnd: TrackEnd?
  /// The first packet not yet rendered.
  package var end = 0
  /// `end` will grow no further in this epoch.
  package var isExhausted = true
  /// `end` can grow only when more has been downloaded.
  package var isDry = false
}

/// A room's decoders and encoders. It lives on a playback thread and decides nothing.
package struct Deck {
  /// The playing track, a spare of it for seeks, and the next: rendering may have run on into that
  /// when someone pauses.
  private static let maxOpenFiles = 3

  private static let lowOpusBitsPerSecond = 40_000

  private let opusBitsPerSecond: Int
  private let helper: Helper
  /// Least recently used first.
  private var readers: [TrackReader] = []
  private var cued: (reader: TrackReader, source: Source)?

  private var programme: Programme?
  /// It is to follow, but too little of it has been downloaded.
  private var awaited: Source?
  /// Kept so that a codec can start in mid-stream, for a new listener.
  private var pcm = PacketRing(first: 0)
  private var encoders: [Codec: (encoder: OpusEncoder, next: Int)] = [:]

  /// For tests: how many times a file has been opened.
  package private(set) var openCount = 0

  package init(opusBitsPerSecond: Int, helper: Helper) {
    self.opusBitsPerSecond = opusBitsPerSecond
    self.helper = helper
  }

  /// Positions a spare reader, leaving what is playing alone. A far seek in a file that has no
  /// index takes several calls, of which the last returns true.
  package mutating func cue(_ source: Source, at position: MediaTime) throws(Failure) -> Bool {
    cued = nil
    let reader = try spareReader(for: source)
    let frame = position.ticks(perSecond: Int64(reader.sampleRate)) ?? 0
    guard try reader.approach(Int(frame)) else { return false }
    cued = (reader, source)
    return true
  }

  /// Begins an epoch with what was last cued.
  package mutating func start(at instant: ServerInstant, speed: Rate = .normal) {
    awaited = nil
    // The room may have come to rest in the very event that began this epoch.
    cued?.source.speed = speed == .paused ? .normal : speed
    let programme = Programme(start: instant)

    if let (reader, source) = cued.take() {
      programme.play(reader, as: source)
    } else {
      programme.finish()
    }
    self.programme = programme
    pcm = PacketRing(first: StreamGrid.packet(at: instant))
    encoders = [:]
  }

  /// Answers a checkpoint: the track goes on to another, or to its end.
  package func playOn(until position: MediaTime?) { programme?.playOn(until: position) }

  /// Answers a checkpoint: the track fades out from there. Then call `follow`.
  package func fadeOut(over span: TimeSpan) { programme?.fadeOut(over: span) }

  /// Goes on after a track's end with another, or with none.
  package mutating func follow(with source: Source?) {
    awaited = nil
    guard let source else {
      programme?.finish()
      return
    }
    do {
      let reader = try spareReader(for: source)
      _ = try reader.approach(0)
      programme?.play(reader, as: source)
    } catch {
      if error == Growth.tooSoon { awaited = source } else { programme?.endTrack(failure: error) }
    }
  }

  package mutating func stop(keeping path: Path?) {
    (programme, awaited, encoders) = (nil, nil, [:])
    pcm = PacketRing(first: 0)
    readers = readers.filter { $0.path == path }.suffix(1)
  }

  package mutating func render(_ order: RenderOrder) -> Rendered {
    var result = Rendered()
    guard let programme else { return result }
    if let awaited { follow(with: awaited) }
    let fresh = programme.render(count: max(min(order.batch, order.window.upperBound - pcm.end), 0))
    pcm.append(fresh.packets)
    pcm.forget(before: min(order.window.lowerBound, pcm.end))
    encoders = encoders.filter { order.wanted[$0.key] == $0.value.next }
    for (codec, first) in order.wanted {
      result.packets[codec] = encode(
        pcm.packets(from: first, count: order.batch), as: codec, from: first)
    }
    (result.trackEnd, result.end, result.isExhausted) = (fresh.end, pcm.end, programme.isExhausted)
    result.isDry = fresh.packets.isEmpty && (programme.isDry || awaited != nil)
    return result
  }

  private mutating func encode(_ packets: ArraySlice<[UInt8]>, as codec: Codec, from first: Int)
    -> [[UInt8]]
  {
    guard codec != .pcm else { return Array(packets) }
    let rate =
      codec == .opus ? opusBitsPerSecond : min(Self.lowOpusBitsPerSecond, opusBitsPerSecond)
    guard let encoder = encoders[codec]?.encoder ?? OpusEncoder(bitsPerSecond: rate)
    else { return [] }
    encoders[codec] = (encoder, first + packets.count)
    return packets.map(encoder.encode)
  }

  private mutating func spareReader(for source: Source) throws(Failure) -> TrackReader {

    readers.removeAll { $0.path == source.path && !$0.serves(source) }
    let spare = readers.lastIndex {
      $0.path == source.path && programme?.isReading($0) != true && $0 !== cued?.reader
    }
    let reader: TrackReader
    if let spare {
      reader = readers.remove(at: spare)
    } else {
      reader = try TrackReader(source, helper: helper)
      openCount += 1
    }
    readers = readers.suffix(Self.maxOpenFiles - 1) + [reader]
    return reader
  }
}
