package import Core

/// A message to a Snapcast client.
package enum SnapcastMessage {
  /// The reply to a hello. It must come first, or the client disconnects.
  case greeting(refersTo: UInt16, volume: Double)
  case volume(Double)
  case time(refersTo: UInt16, sent: TimeSpan, received: ServerInstant)
  /// Throws away all audio that the client holds.
  case discard
  /// Comes once, before the first chunk.
  case codecHeader(SpeakerFormat.Codec, flacHeader: [UInt8])
  case chunk([UInt8], heard: ServerInstant)
}

/// Encodes one connection's messages.
///
/// A client plays each chunk `bufferMs` after its timestamp, and there is no message to discard
/// audio. A second codec header would do it, but now and then crashes snapclient 0.26. So
/// `bufferMs` starts huge, and each discard shortens it: what the client holds is then overdue.
/// A small client sizes its queue by `bufferMs`, so it gets a real one, and cannot discard.
package struct SnapcastWriter {
  private static let firstBuffer = TimeSpan.seconds(1_000_000)
  /// How much each discard shortens the buffer. It exceeds both the audio sent ahead and any change
  /// of delay.
  private static let discardStep = TimeSpan.seconds(5)
  /// Added to every instant, so that no timestamp is negative.
  private static let clockOffset = firstBuffer + .seconds(1000)

  private var buffer: TimeSpan
  private let canDiscard: Bool
  package private(set) var volume = 1.0

  package init(realBuffer: TimeSpan? = nil) {
    buffer = realBuffer ?? Self.firstBuffer
    canDiscard = realBuffer == nil
  }

  /// Whether the buffer is used up, which takes 200,000 discards. The client must then connect
  /// again, which it does by itself.
  package var needsReconnect: Bool { canDiscard && buffer <= Self.discardStep * 2 }

  package mutating func write(
    _ message: SnapcastMessage, to output: inout [UInt8], now: ServerInstant
  ) {
    var body: [UInt8] = []
    switch message {
    case .greeting(let refersTo, let volume):
      self.volume = volume
      Self.frame(.settings, refersTo: refersTo, body: settings, to: &output, now: now)
    case .volume(let volume):
      write(.greeting(refersTo: 0, volume: volume), to: &output, now: now)
    case .discard:
      guard canDiscard else { break }
      buffer = buffer - Self.discardStep
      write(.volume(volume), to: &output, now: now)
    case .time(let refersTo, let sent, let received):
      body.append(time: received.sinceOrigin + Self.clockOffset - sent)
      Self.frame(.time, refersTo: refersTo, body: body, to: &output, now: now)
    case .codecHeader(let codec, let flacHeader):
      body.append(sized: Array(codec.rawValue.utf8))
      body.append(
        sized: codec == .flac ? flacHeader : codec == .opus ? Self.opusHeader : Self.waveHeader)
      Self.frame(.codecHeader, body: body, to: &output, now: now)
    case .chunk(let audio, let heard):
      body.append(time: heard.sinceOrigin + Self.clockOffset - buffer)
      body.append(sized: audio)
      Self.frame(.chunk, body: body, to: &output, now: now)
    }
  }

  private var settings: [UInt8] {
    let json: JSON = [
      "bufferMs": JSON(buffer.nanoseconds / 1_000_000), "latency": JSON(0),
      "muted": JSON(volume == 0),
      "volume": JSON((100 * volume).rounded()),
    ]
    var body: [UInt8] = []
    body.append(sized: json.bytes)
    return body
  }

  private static func frame(
    _ kind: SnapcastKind, refersTo reference: UInt16 = 0, body: [UInt8], to output: inout [UInt8],
    now: ServerInstant
  ) {
    for field in [kind.rawValue, 0, reference] { output.append(littleEndian: field) }
    output.append(time: now.sinceOrigin + Self.clockOffset)
    output.append(time: .zero)
    output.append(sized: body)
  }

  /// Snapcast's own: a mark, the rate, the depth and the channels.
  private static var opusHeader: [UInt8] {
    var header = Array("OPUS".utf8.reversed())
    header.append(littleEndian: UInt32(StreamGrid.sampleRate))
    for field in [16, StreamGrid.channels] { header.append(littleEndian: UInt16(field)) }
    return header
  }

  private static var waveHeader: [UInt8] {
    let frameBytes = 2 * StreamGrid.channels
    var format: [UInt8] = []
    for field in [1, StreamGrid.channels] { format.append(littleEndian: UInt16(field)) }
    for field in [1, frameBytes] {
      format.append(littleEndian: UInt32(field * StreamGrid.sampleRate))
    }
    for field in [frameBytes, 16] { format.append(littleEndian: UInt16(field)) }
    var wave = Array("WAVEfmt ".utf8)
    wave.append(sized: format)
    wave += "data".utf8
    wave.append(sized: [])
    var file = Array("RIFF".utf8)
    file.append(sized: wave)
    return file
  }
}

extension [UInt8] {
  fileprivate mutating func append(sized bytes: [UInt8]) {
    append(littleEndian: UInt32(clamping: bytes.count))
    self += bytes
  }

  /// Appends a time as a `timeval`, whose microseconds are never negative.
  fileprivate mutating func append(time: TimeSpan) {
    let (seconds, microseconds) = (time.nanoseconds / 1000).quotientAndRemainder(
      dividingBy: 1_000_000)
    append(littleEndian: Int32(clamping: microseconds < 0 ? seconds - 1 : seconds))
    append(
      littleEndian: Int32(clamping: microseconds < 0 ? microseconds + 1_000_000 : microseconds))
  }
}
