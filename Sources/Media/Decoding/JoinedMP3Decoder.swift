import Posix

/// An MP3 that may have been joined from files of different sample rates, as episodes with adverts
/// are. Each part of one rate gets its own decoder, and is resampled to the file's rate.
final class JoinedMP3Decoder: Decoder {
  private static let maxParts = 256
  /// A file that starts below this rate is searched for a higher one, so that it keeps its treble.
  private static let fullRate = 32_000
  /// An advert is shorter than this, and the search must not delay the start of a long audiobook.
  private static let searchedSeconds = 300.0

  private(set) var sampleRate: Int
  private let stream: FileStream
  /// Where each part that is known so far starts.
  private var parts = [SeekIndex.Landmark(frame: 0, place: 0)]
  private let knowsAllParts: Bool
  /// Searches the last part for the next.
  private var finder: MP3RateFinder?
  private var current: (number: Int, decoder: any Decoder)
  private var position = 0

  init(_ stream: FileStream, index: SeekIndex) throws(Failure) {
    self.stream = stream
    let first = try MP3Decoder(stream, index: index)
    sampleRate = first.sampleRate
    current = (0, first)
    knowsAllParts = !index.offsets.isEmpty
    guard index.step == 0 else { return }
    if sampleRate < Self.fullRate { sampleRate = try Self.highestRate(in: stream) }
    if sampleRate != first.sampleRate { current = (0, ResampledDecoder(first, to: sampleRate)) }
    if !index.landmarks.isEmpty { parts = index.landmarks }
  }

  var index: SeekIndex { parts.count == 1 ? current.decoder.index : SeekIndex(landmarks: parts) }

  func claimedFrames() -> Int? {
    try? open(part: parts.count - 1).claimedFrames().map { $0 + lastStart }
  }

  func seek(toFrame frame: Int) throws(Failure) {
    try findParts(upTo: frame)
    let number = parts.lastIndex { $0.frame <= frame } ?? 0
    current = (number, try open(part: number))
    // The finder has just read this far, so the decoder need not read it all again.
    if number == parts.count - 1, let finder {
      (current.decoder as? MP3Decoder)?.adopt(finder.index)
    }
    try current.decoder.seek(toFrame: frame - parts[number].frame)
    position = frame
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try findParts(upTo: position + frames)
    if let end = currentEnd, position >= end { try seek(toFrame: position) }
    let count = min(frames, (currentEnd ?? .max) - position)
    var samples = try current.decoder.read(frames: count)
    // A resampler holds back its last few frames.
    if samples.isEmpty, currentEnd != nil { samples = [Float](repeating: 0, count: 2 * count) }
    position += samples.count / 2
    return samples
  }

  private var lastStart: Int { parts.last?.frame ?? 0 }

  private var currentEnd: Int? { parts.dropFirst(current.number + 1).first?.frame }

  private func open(part number: Int) throws(Failure) -> any Decoder {
    guard number != current.number else { return current.decoder }
    let decoder = try MP3Decoder(stream.part(from: parts[number].place))
    return decoder.sampleRate == sampleRate ? decoder : ResampledDecoder(decoder, to: sampleRate)
  }

  private func findParts(upTo frame: Int) throws(Failure) {
    while frame > 0, !knowsAllParts, parts.count < Self.maxParts {
      let start = parts.last?.place ?? 0
      if finder == nil { finder = try MP3RateFinder(stream.part(from: start)) }
      let seconds = Double(frame - lastStart) / Double(sampleRate)
      guard let length = finder?.change(within: seconds) else { return }
      let part = try? MP3Decoder(stream.part(from: start, to: start + length))
      let frames = part.map { $0.countFrames() * sampleRate / $0.sampleRate } ?? 0
      parts.append(SeekIndex.Landmark(frame: lastStart + frames, place: start + length))
      finder = nil
    }
  }

  private static func highestRate(in stream: FileStream) throws(Failure) -> Int {
    var start = 0
    var highest = 0
    for _ in 0..<maxParts {
      let finder = try MP3RateFinder(stream.part(from: start))
      highest = max(highest, finder.sampleRate)
      guard highest < fullRate, let length = finder.change(within: searchedSeconds) else { break }
      start += length
    }
    return highest
  }
}
