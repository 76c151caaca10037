package import Core
package import Media
package import Posix

/// A file to play, and what is known of it.
package struct Source: Sendable {
  package let path: Path
  /// The version of the file that passed analysis. Any other is decoded in a helper process.
  package var analysed: (stamp: FileStamp, analysis: Analysis)?
  /// Set while the file is being downloaded.
  package var growth: Growth?
  package var gain: Float = 1
  package var speed = Rate.normal
  /// Where rendering stops to ask whether the next track is to fade in.
  package var checkpoint: MediaTime?

  package init(_ path: Path) {
    self.path = path
  }
}

/// One open file, decoded wherever that is safe.
final class TrackReader {
  /// Without an index a seek may read all that it passes. It goes this many seconds at a time.
  private static let stride = 120

  let path: Path
  let sampleRate: Int
  private let growth: Growth?
  /// Nil while it grows.
  private var file: File?
  private let helper: Helper
  private let isIndexed: Bool
  private var decoder: any Decoder
  private var isInProcess: Bool
  /// The next frame to be read.
  private(set) var position = 0
  /// The furthest frame that has been sought.
  private var reach = 0
  /// By which a changed file is known to hold the same music.
  private var lastRead: (frame: Int, samples: [Float])?
  /// How long it was, if that is known.
  private let length: MediaTime?
  private var hasShrunk = false

  init(_ source: Source, helper: Helper) throws(Failure) {
    (path, growth, self.helper) = (source.path, source.growth, helper)
    file = growth == nil ? try File(source.path) : nil
    length = source.analysed?.analysis.duration
    if let growth {
      (decoder, isInProcess, isIndexed) = (
        try GrowingDecoder(path, growth: growth, helper: helper), false, false
      )
    } else if let file, let (stamp, analysis) = source.analysed, stamp == file.status.stamp {
      (decoder, isInProcess) = (try Decoders.open(file, index: analysis.index), true)
      isIndexed = try Format.of(file).format != .aac
    } else {
      (decoder, isInProcess, isIndexed) = (try helper.open(path), false, false)
    }
    sampleRate = decoder.sampleRate
  }

  /// False once the file has been replaced, or has passed analysis since it was opened.
  func serves(_ source: Source) -> Bool {
    guard let file else { return source.analysed == nil && (source.growth ?? growth) === growth }
    guard let status = try? FileStatus(of: path) else { return false }
    return file.status.identity == status.identity
      && file.status.stamp == status.stamp
      && isInProcess == (source.analysed?.stamp == status.stamp)
  }

  /// Returns whether it got there. If not, call again, after other rooms have had their turn.
  func approach(_ frame: Int) throws(Failure) -> Bool {
    try followChange()
    let (step, isFar) = (reach + Self.stride * sampleRate, !isIndexed && frame > reach)
    position = isFar ? min(step, frame) : frame
    try decoder.seek(toFrame: position)
    reach = max(reach, position)
    if position == frame { return true }
    // Past the end there is no more to read through.
    return try decoder.read(frames: 1).isEmpty
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try followChange()
    let samples = try decoder.read(frames: frames)
    if !samples.isEmpty {
      lastRead = (position, samples)
    } else if hasShrunk, position + sampleRate < length?.ticks(perSecond: Int64(sampleRate)) ?? .max
    {
      throw Failure("it was cut short while it was playing")
    }
    position += samples.count / StreamGrid.channels
    return samples
  }

  /// A tag editor rewrites or replaces a file but leaves its music, which then plays on. What it
  /// leaves has not been analysed, and so goes to a helper.
  private func followChange() throws(Failure) {
    guard let old = file, old.hasChanged else { return }
    guard let fresh = try? File(path) else { throw Failure("it was deleted while it was playing") }
    guard let reopened = try? helper.open(path), reopened.sampleRate == sampleRate,
      (try? repeatsLastRead(reopened)) == true
    else { throw Failure("it changed while it was playing") }
    hasShrunk = hasShrunk || fresh.status.size < old.status.size
    (file, decoder, isInProcess) = (fresh, reopened, false)
    try decoder.seek(toFrame: position)
  }

  private func repeatsLastRead(_ other: any Decoder) throws(Failure) -> Bool {
    guard let (frame, samples) = lastRead else { return true }
    try other.seek(toFrame: frame)
    let again = try other.read(frames: samples.count / StreamGrid.channels)
    var (power, difference): (Float, Float) = (1e-6, 0)
    for (first, second) in zip(samples, again) {
      power += first * first
      difference += (first - second) * (first - second)
    }
    // Some decoders add random noise, so a second reading is not exactly the first.
    return !again.isEmpty && difference < power / 4
  }
}
