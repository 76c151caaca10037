package import Posix

/// What a seek needs to know of a file that does not say it itself. With a `step`, entry `n` is the
/// offset of an MP3's frame `n * step`. Without one, the entries are `landmarks`.
package struct SeekIndex: Equatable, Sendable {
  /// A frame, and where the file has it.
  struct Landmark {
    let frame: Int
    /// A byte offset in an MP3, and otherwise a timestamp.
    let place: Int
  }

  package let step: Int
  package let offsets: [Int]

  package init(step: Int = 0, offsets: [Int] = []) {
    self.step = step
    self.offsets = offsets
  }

  init(landmarks: [Landmark]) {
    self.init(offsets: landmarks.flatMap { [$0.frame, $0.place] })
  }

  var landmarks: [Landmark] {
    guard step == 0 else { return [] }
    return (0..<offsets.count / 2).map {
      Landmark(frame: offsets[2 * $0], place: offsets[2 * $0 + 1])
    }
  }
}

/// Decodes one file to interleaved stereo at one rate, without the encoder's delay and padding.
package protocol Decoder: AnyObject {
  var sampleRate: Int { get }
  /// The seek index, which is complete once the whole file has been read.
  var index: SeekIndex { get }

  /// The length that the file claims, which may be wrong. Seek before reading again: that
  /// also reports a read error that happened meanwhile.
  func claimedFrames() -> Int?
  /// Seeks exactly to a frame. After a seek past the end, the next read returns nothing.
  func seek(toFrame frame: Int) throws(Failure)
  /// Reads up to `frames` frames. The result is empty only at the end.
  func read(frames: Int) throws(Failure) -> [Float]
}

extension Decoder {
  package var index: SeekIndex { SeekIndex() }
}

/// Chooses the decoder for a file.
package enum Decoders {
  static let sampleRates = 1000...1_536_000

  /// Decodes in this process, which a damaged file may therefore crash.
  package static func open(_ file: File, index: SeekIndex = SeekIndex()) throws(Failure)
    -> any Decoder
  {
    let (format, start) = try Format.of(file)
    // libmpg123 skips the tags itself, and its index counts from the file's first byte.
    let stream = FileStream(file, from: format == .mp3 ? 0 : start)
    let decoder = try CheckedDecoder(reading: stream) { () throws(Failure) -> any Decoder in
      switch format {
      case .mp3: try JoinedMP3Decoder(stream, index: index)
      case .flac where FLACDecoder.isNeeded(for: stream),
        .oggFLAC where FLACDecoder.isNeeded(for: stream):
        try FLACDecoder(stream, isOgg: format == .oggFLAC)
      case .vorbis, .opus: try ogg(stream, format: format)
      default: try GeneralDecoder(stream, format: format, index: index)
      }
    }
    guard sampleRates.contains(decoder.sampleRate) else {
      throw Failure("its sample rate of \(decoder.sampleRate) Hz cannot be played")
    }
    return decoder
  }

  /// Opens an Ogg file with its own library, or else with FFmpeg. libopusfile refuses channels of
  /// unknown position, and libvorbisfile fails on some files that also hold a picture's stream.
  private static func ogg(_ stream: FileStream, format: Format) throws(Failure) -> any Decoder {
    do throws(Failure) {
      let decoder: any Decoder =
        if format == .opus { try OpusDecoder(stream) } else { try VorbisDecoder(stream) }
      try decoder.seek(toFrame: 0)
      return decoder
    } catch {
      return try GeneralDecoder(stream, format: format)
    }
  }
}
