import Core
import Media
import Posix

/// One open file. It is decoded in this process only if it has passed analysis as it now is.
final class FileSource: SeekableSource {
  /// Without an index a seek may read all that it passes, so it goes this many seconds at a time.
  private static let seekStepSeconds = 120

  let sampleRate: Int
  private(set) var position = 0
  private let path: Path
  private let download: DownloadProgress?
  /// Nil for a file that was opened while it was being downloaded.
  private var file: File?
  private let helper: Helper
  private var isIndexed = false
  private var decoder: any Decoder
  private var isInProcess = false
  /// The furthest frame that has been sought.
  private var furthestSought = 0
  /// A file that has changed holds the same music if it gives these samples again.
  private var lastRead: (frame: Int, samples: [Float])?
  /// The file's length when it was analysed.
  private let length: MediaTime?
  private var hasShrunk = false

  init(_ audio: AudioFile, helper: Helper) throws(Failure) {
    path = audio.path
    download = audio.download
    self.helper = helper
    file = download == nil ? try File(audio.path) : nil
    length = audio.analysed?.analysis.duration
    if let download {
      decoder = try GrowingDecoder(path, download: download, helper: helper)
    } else if let file, let (stamp, analysis) = audio.analysed, stamp == file.status.stamp {
      decoder = try Decoders.open(file, index: analysis.index)
      isInProcess = true
      isIndexed = try Format.of(file).format != .aac
    } else {
      decoder = try helper.open(path)
    }
    sampleRate = decoder.sampleRate
  }

  /// False once the file has been replaced, or has passed analysis since it was opened.
  func reads(_ audio: AudioFile) -> Bool {
    guard audio.path == path else { return false }
    guard let file else {
      return audio.analysed == nil && (audio.download ?? download) === download
    }
    guard let status = try? FileStatus(of: path) else { return false }
    return file.status.identity == status.identity
      && file.status.stamp == status.stamp
      && isInProcess == (audio.analysed?.stamp == status.stamp)
  }

  func seek(toFrame frame: Int) throws(Failure) -> SeekProgress {
    try reopenIfChanged()
    let furthestStep = furthestSought + Self.seekStepSeconds * sampleRate
    position = isIndexed ? frame : min(furthestStep, frame)
    do {
      try decoder.seek(toFrame: position)
      furthestSought = max(furthestSought, position)
      if position == frame { return .reached }
      let isPastEnd = try decoder.read(frames: 1).isEmpty
      return isPastEnd ? .reached : .underWay
    } catch {
      guard error == DownloadProgress.notDownloaded else { throw error }
      return .pending
    }
  }

  func read(frames: Int) throws(Failure) -> SourceRead {
    try reopenIfChanged()
    let samples: [Float]
    do {
      samples = try decoder.read(frames: frames)
    } catch {
      guard error == DownloadProgress.notDownloaded else { throw error }
      return .pending
    }
    guard !samples.isEmpty else {
      let expectedEnd = length?.ticks(perSecond: Int64(sampleRate)) ?? .max
      if hasShrunk, position + sampleRate < expectedEnd {
        throw Failure("it was cut short while it was playing")
      }
      return .ended
    }
    lastRead = (position, samples)
    position += samples.count / StreamGrid.channels
    return .samples(samples)
  }

  /// A tag editor rewrites or replaces a file but leaves its music, which then plays on. The new
  /// file has not been analysed, so a helper decodes it.
  private func reopenIfChanged() throws(Failure) {
    guard let old = file, old.hasChanged else { return }
    guard let fresh = try? File(path) else { throw Failure("it was deleted while it was playing") }
    guard let reopened = try? helper.open(path), reopened.sampleRate == sampleRate,
      (try? repeatsLastRead(reopened)) == true
    else { throw Failure("it changed while it was playing") }
    hasShrunk = hasShrunk || fresh.status.size < old.status.size
    file = fresh
    decoder = reopened
    isInProcess = false
    try decoder.seek(toFrame: position)
  }

  private func repeatsLastRead(_ other: any Decoder) throws(Failure) -> Bool {
    guard let (frame, samples) = lastRead else { return true }
    try other.seek(toFrame: frame)
    let again = try other.read(frames: samples.count / StreamGrid.channels)
    var power: Float = 1e-6
    var difference: Float = 0
    for (first, second) in zip(samples, again) {
      power += first * first
      difference += (first - second) * (first - second)
    }
    // Some decoders add random noise, so a second reading is not exactly the first.
    return !again.isEmpty && difference < power / 4
  }
}
