import CEbur128
package import Core
import Glibc
package import Posix

/// What decoding a whole file found: its exact length, loudness, peak and seek index.
package struct Analysis: Equatable, Sendable {
  package static let waveformPointsPerSecond = 50
  /// Shorter files are not music, and a queue of them would flood the timeline.
  private static let minDuration = MediaTime(.milliseconds(100))
  private static let maxHours = 100
  private static let seekStepSeconds = 600

  package let duration: MediaTime
  /// Integrated loudness in LUFS, after EBU R 128. Nil for silence.
  package let loudness: Double?
  /// The largest sample, where 1 is full scale.
  package let peak: Double
  /// Empty for a range, which uses that of its whole file.
  package var index: SeekIndex
  /// A hash of the decoded samples, which new tags do not change. Nil where it was not kept.
  package var audioHash: Int?

  package init(duration: MediaTime, loudness: Double?, peak: Double, index: SeekIndex) {
    self.duration = duration
    self.loudness = loudness
    self.peak = peak
    self.index = index
  }

  /// Analyses a file, or a range of it. The waveform has the largest sample of each fiftieth of a second, from 0 to
  /// 255.
  package static func of(
    _ file: File, range: TimeRange = .whole, index: SeekIndex = SeekIndex(),
    onProgress: () -> Void = {}
  )
    throws(Failure) -> (
      analysis: Analysis, waveform: [UInt8]
    )
  {
    let decoder = try Decoders.open(file, index: index)
    let rate = decoder.sampleRate
    let frames = range.frames(at: rate)
    // A seek without an index may read all that it passes, so it goes in steps.
    let step = seekStepSeconds * rate
    for frame in stride(from: step, to: frames.lowerBound, by: step) {
      try decoder.seek(toFrame: frame)
      guard try !decoder.read(frames: 1).isEmpty else { break }
      onProgress()
    }
    if frames.lowerBound > 0 { try decoder.seek(toFrame: frames.lowerBound) }
    let modes = EBUR128_MODE_I.rawValue | EBUR128_MODE_HISTOGRAM.rawValue
    var meter = ebur128_init(2, UInt(rate), Int32(modes))
    guard meter != nil else { throw Failure("out of memory") }
    defer { ebur128_destroy(&meter) }
    var peakMeter = PeakMeter(rate: rate)
    var audioHash = rate
    while let block = try next(from: decoder, after: peakMeter.frames, of: frames.count) {
      ebur128_add_frames_float(meter, block, block.count / 2)
      peakMeter.add(block)
      audioHash = block.reduce(audioHash, hash)
      guard peakMeter.frames / rate < maxHours * 3600 else {
        throw Failure("it is longer than \(maxHours) hours")
      }
      onProgress()
    }
    let duration = MediaTime(value: Int64(peakMeter.frames), timescale: Int32(rate))
    try checkLength(duration)
    var loudness = -Double.infinity
    ebur128_loudness_global(meter, &loudness)
    var analysis = Analysis(
      duration: duration, loudness: loudness.isFinite ? loudness : nil,
      peak: Double(peakMeter.peaks.max() ?? 0), index: range == .whole ? decoder.index : SeekIndex()
    )
    analysis.audioHash = audioHash
    return (analysis, peakMeter.peaks.map { UInt8((min($0, 1) * 255).rounded(.up)) })
  }

  static func checkLength(_ duration: MediaTime) throws(Failure) {
    guard duration >= minDuration else { throw Failure("it is shorter than a tenth of a second") }
  }

  /// One step of FNV-1a, on a whole sample. The shift lets the sample's high bits reach the low ones.
  private static func hash(_ hash: Int, adding sample: Float) -> Int {
    (hash ^ (hash >> 32) ^ Int(sample.bitPattern)) &* 0x100_0000_01B3
  }

  /// The next block of samples. Damage after some good audio counts as the track's end, as it will
  /// in playback.
  private static func next(from decoder: any Decoder, after frames: Int, of total: Int)
    throws(Failure) -> [Float]?
  {
    guard frames < total else { return nil }
    do {
      let block = try decoder.read(frames: min(total - frames, 16_384))
      // A file of floats can hold NaN or absurd values.
      return block.isEmpty ? nil : block.map { abs($0) < 1e6 ? $0 : 0 }
    } catch {
      if frames == 0 || error.code != nil { throw error }
      return nil
    }
  }
}

/// Collects the peak of each waveform point, and counts the frames.
private struct PeakMeter {
  let rate: Int
  private(set) var frames = 0
  private(set) var peaks: [Float] = []

  init(rate: Int) {
    self.rate = rate
  }

  mutating func add(_ samples: [Float]) {
    let perSecond = Analysis.waveformPointsPerSecond
    var rest = samples[...]
    while rest.count >= 2 {
      let point = frames * perSecond / rate
      let nextStart = ((point + 1) * rate + perSecond - 1) / perSecond
      let part = rest.prefix(2 * (nextStart - frames))
      if point == peaks.count { peaks.append(0) }
      peaks[point] = part.reduce(peaks[point]) { max($0, abs($1)) }
      frames += part.count / 2
      rest = rest.dropFirst(part.count)
    }
  }
}
