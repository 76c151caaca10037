import Posix

/// Gives a decoder another sample rate. A seek finds the same samples as a straight read.
final class ResampledDecoder: Decoder {
  /// More than the resampler's filter is long.
  private static let preRoll = 1024

  let sampleRate: Int
  private let decoder: any Decoder
  private let converter: StereoConverter

  init(_ decoder: any Decoder, to rate: Int) {
    self.decoder = decoder
    sampleRate = rate
    converter = StereoConverter(outputRate: rate)
  }

  func claimedFrames() -> Int? {
    decoder.claimedFrames().map { $0 * sampleRate / decoder.sampleRate }
  }

  /// The resampler starts on a whole second, where the two rates' samples coincide.
  func seek(toFrame frame: Int) throws(Failure) {
    let second = max(frame - Self.preRoll, 0) / sampleRate
    try decoder.seek(toFrame: second * decoder.sampleRate)
    converter.reset()
    var left = frame - second * sampleRate
    while left > 0 {
      let skipped = try read(frames: left).count / 2
      left = skipped == 0 ? 0 : left - skipped
    }
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    while converter.isEmpty {
      let block = try decoder.read(frames: 4096)
      guard !block.isEmpty else { break }
      try converter.add(stereo: block, rate: decoder.sampleRate)
    }
    return converter.take(frames: frames)
  }
}
