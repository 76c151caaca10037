package import Core

/// A message to a Snapcast client.
package enum SnapcastMessage {
  /// The reply to a hello. It must come first, or the client disconnects.
  case greeting(refersTo: UInt16, volume: Double)
  case volume(Double)
  case time(refersTo: UInt16, sent: TimeSpan, received: ServerInstant)
  /// Throws away all audio that the client holds.
  case discard
  case chunk([UInt8], heard: ServerInstant)
}

/// Encodes one connection's messages.
///
/// A client plays each chunk `bufferMs` after its timestamp, and there is no message to discard
/// audio. A second codec header would do it, but now and then crashes snapclient 0.26. So
/// `bufferMs` starts huge, and each discard shortens it: what the client holds is then overdue.
package struct SnapcastWriter {
  private static let firstBuffer = TimeSpan.seconds(1_000_000)
  /// How much each discard shortens the buffer. It exceeds both the audio sent ahead and any change
  /// of delay.
  private static let discardStep = TimeSpan.seconds(5)
  /// Added to every instant, so that no timestamp is negative.
  private static let clockOffset = firstBuffer + .seconds(1000)

  private var buffer = Self.firstBuffer
  private var hasNamedCodec = false
  package private(set) var volume = 1.0

  package init() {}

  /// Whether the buffer is used up, which takes 200,000 discards. The client must then connect
  /// again, which it does by itself.
  package var needsReconnect: Bool { buffer <= Self.discardStep * 2 }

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
      buffer = buffer - Self.discardStep
      write(.volume(volume), to: &output, now: now)
    case .time(let refersTo, let sent, let received):
      body.append(time: received.sinceOrigin + Self.clockOffset - sent)
      Self.frame(.time, refersTo: refersTo, body: body, to: &output, now: now)
    case .chunk(let pcm, let heard):
      if !hasNamedCodec {
        hasNamedCodec = true
        var header: [UInt8] = []
        header.append(sized: Array("pcm".utf8))
        header.append(sized: Self.waveHeader)
        Self.frame(.codecHeader, body: header, to: &output, now: now)
      }
      body.append(time: heard.sinceOrigin + Self.clockOffset - buffer)
      body.append(sized: pcm)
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
