package import Core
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
}

/// A room's decoders and encoders. It lives on a playback thread and decides nothing.
package struct Deck {
  /// The playing track, a spare of it for seeks, and the next: rendering may have run on into that
  /// when someone pauses.
  private static let mostOpenFiles = 3

  private static let lowOpusBitsPerSecond = 40_000

  private let opusBitsPerSecond: Int
  /// Least recently used first.
  private var decoders: [(path: Path, decoder: MP3Decoder)] = []
  private var cued: MP3Decoder?
  private var playing: MP3Decoder?
  private var programme: Programme?
  /// Kept so that a codec can start in mid-stream, for a new listener.
  private var pcm = PacketRing(first: 0)
  private var encoders: [Codec: (encoder: OpusEncoder, next: Int)] = [:]

  /// How many times a file has been opened.
  package private(set) var openCount = 0

  package init(opusBitsPerSecond: Int) {
    self.opusBitsPerSecond = opusBitsPerSecond
  }

  /// Positions a spare decoder, leaving what is playing alone.
  package mutating func cue(_ path: Path, at position: MediaTime, index: SeekIndex?) throws(Failure)
  {
    cued = nil
    let decoder = try spareDecoder(for: path)
    if let index { decoder.adopt(index) }
    try decoder.seek(toFrame: Int(position.ticks(perSecond: Int64(decoder.sampleRate)) ?? 0))
    cued = decoder
  }

  /// Begins an epoch with what was last cued.
  package mutating func start(at instant: ServerInstant) {
    let programme = Programme(start: instant)
    playing = cued.take()
    if let playing { programme.play(playing) } else { programme.finish() }
    self.programme = programme
    pcm = PacketRing(first: StreamGrid.packet(at: instant))
    encoders = [:]
  }

  /// Goes on after a track's end with another, or with none.
  package mutating func follow(with path: Path?) {
    playing = nil
    guard let path else {
      programme?.finish()
      return
    }
    do {
      let decoder = try spareDecoder(for: path)
      try decoder.seek(toFrame: 0)
      playing = decoder
      programme?.play(decoder)
    } catch {
      programme?.endTrack(failure: error)
    }
  }

  package mutating func stop(keeping path: Path?) {
    (playing, programme, encoders) = (nil, nil, [:])
    pcm = PacketRing(first: 0)
    decoders = decoders.filter { $0.path == path }.suffix(1)
  }

  package mutating func render(_ order: RenderOrder) -> Rendered {
    var result = Rendered()
    guard let programme else { return result }
    let fresh = programme.render(count: max(min(order.batch, order.window.upperBound - pcm.end), 0))
    pcm.append(fresh.packets)
    pcm.forget(before: min(order.window.lowerBound, pcm.end))
    encoders = encoders.filter { order.wanted[$0.key] == $0.value.next }
    for (codec, first) in order.wanted {
      result.packets[codec] = encode(
        pcm.packets(from: first, count: order.batch), as: codec, from: first)
    }
    (result.trackEnd, result.end, result.isExhausted) = (fresh.end, pcm.end, programme.isExhausted)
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

  private mutating func spareDecoder(for path: Path) throws(Failure) -> MP3Decoder {
    // An open decoder is no use once its file has been replaced or removed.
    let status = try FileStatus(of: path)
    decoders.removeAll { $0.path == path && $0.decoder.file.status != status }
    let spare = decoders.lastIndex {
      $0.path == path && $0.decoder !== playing && $0.decoder !== cued
    }
    let decoder: MP3Decoder
    if let spare {
      decoder = decoders.remove(at: spare).decoder
    } else {
      decoder = try MP3Decoder(path)
      openCount += 1
    }
    decoders = decoders.suffix(Self.mostOpenFiles - 1) + [(path, decoder)]
    return decoder
  }
}
