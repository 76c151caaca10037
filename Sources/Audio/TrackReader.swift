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
  private let file: File?
  private let helper: Helper
  private let isIndexed: Bool
  private var decoder: any Decoder
  private var isInProcess: Bool
  /// The next frame to be read.
  private(set) var position = 0
  /// The furthest frame that has been sought.
  private var reach = 0

  init(_ source: Source, helper: Helper) throws(Failure) {
    (path, growth, self.helper) = (source.path, source.growth, helper)
    file = growth == nil ? try File(source.path) : nil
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
    try leaveProcessIfRewritten()
    let (step, isFar) = (reach + Self.stride * sampleRate, !isIndexed && frame > reach)
    position = isFar ? min(step, frame) : frame
    try decoder.seek(toFrame: position)
    reach = max(reach, position)
    if position == frame { return true }
    // Past the end there is no more to read through.
    return try decoder.read(frames: 1).isEmpty
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try leaveProcessIfRewritten()
    let samples = try decoder.read(frames: frames)
    position += samples.count / StreamGrid.channels
    return samples
  }

  /// Tag editors rewrite files in place, and what they leave has not been analysed.
  private func leaveProcessIfRewritten() throws(Failure) {
    guard isInProcess, let file, file.currentStamp != file.status.stamp else { return }
    decoder = try helper.open(path)
    isInProcess = false
    guard decoder.sampleRate == sampleRate else { throw Failure("it changed while it was playing") }
    try decoder.seek(toFrame: position)
  }
}
