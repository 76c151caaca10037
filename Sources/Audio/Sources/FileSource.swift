import Core
import Media
import Posix

/// One open file. It is decoded in this process only if it has passed analysis as it now is.
final class FileSource: SeekableSource {
  /// Without an index a seek may read all that it passes, so it goes this many seconds at a time.
  private static let seekStepSeconds = 300

  let sampleRate: Int
  /// The frames of the file that are the track.
  private let range: Range<Int>
  private var filePosition = 0
  private let audio: AudioFile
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
  private var hasShrunk = false
  /// After a read error the descriptor may be dead for good, even if its drive comes back.
  private var hadReadError = false

  init(_ audio: AudioFile, helper: Helper) throws(Failure) {
    self.audio = audio
    self.helper = helper
    file = audio.download == nil ? try File(audio.path) : nil
    if let download = audio.download {
      decoder = try GrowingDecoder(audio.path, download: download, helper: helper)
    } else if let file, let (stamp, analysis) = audio.analysed, stamp == file.status.stamp {
      decoder = try Decoders.open(file, index: analysis.index)
      isInProcess = true
      let format = try Format.of(file).format
      isIndexed = !format.isRawStream && (format != .mp3 || analysis.index.step > 0)
    } else {
      decoder = try helper.open(audio.path)
    }
    sampleRate = decoder.sampleRate
    range = audio.range.frames(at: sampleRate)
  }

  var position: Int { filePosition - range.lowerBound }

  var indexedLength: Int? {
    guard isIndexed, isInProcess else { return nil }
    return audio.analysed?.analysis.duration.ticks(perSecond: Int64(sampleRate)).map(Int.init)
  }

  /// False once the file has been replaced, or has passed analysis since it was opened.
  func reads(_ other: AudioFile) -> Bool {
    guard other.path == audio.path, other.range == audio.range else { return false }
    guard let file else {
      return other.analysed == nil && (other.download ?? audio.download) === audio.download
    }
    guard let status = try? FileStatus(of: audio.path) else { return false }
    return file.status.identity == status.identity
      && file.status.stamp == status.stamp
      && isInProcess == (other.analysed?.stamp == status.stamp)
  }

  func seek(toFrame trackFrame: Int) throws(Failure) -> SeekProgress {
    let frame = range.lowerBound + trackFrame
    let progress = try decoding { () throws(Failure) -> SeekProgress in
      let furthestStep = furthestSought + Self.seekStepSeconds * sampleRate
      filePosition = isIndexed ? frame : min(furthestStep, frame)
      try decoder.seek(toFrame: filePosition)
      furthestSought = max(furthestSought, filePosition)
      if filePosition == frame { return .reached }
      let isPastEnd = try decoder.read(frames: 1).isEmpty
      return isPastEnd ? .reached : .underWay
    }
    return progress ?? .pending
  }

  func read(frames: Int) throws(Failure) -> SourceRead {
    guard filePosition < range.upperBound else { return .ended }
    let count = min(frames, range.upperBound - filePosition)
    let samples = try decoding { () throws(Failure) in try decoder.read(frames: count) }
    guard let samples else { return .pending }
    guard !samples.isEmpty else {
      let length = audio.analysed?.analysis.duration
      let expectedEnd = length?.ticks(perSecond: Int64(sampleRate)) ?? .max
      if hasShrunk, position + sampleRate < expectedEnd {
        throw Failure("it was cut short while it was playing")
      }
      return .ended
    }
    lastRead = (filePosition, samples)
    filePosition += samples.count / StreamGrid.channels
    return .samples(samples)
  }

  /// Runs `work` with a decoder that is fit to use. Nil while the file is not available.
  private func decoding<Value>(_ work: () throws(Failure) -> Value) throws(Failure) -> Value? {
    try audio.ifAvailable { () throws(Failure) in
      do throws(Failure) {
        if let file, hadReadError || file.hasChanged { try reopen(replacing: file) }
        return try work()
      } catch {
        hadReadError = error.code != nil
        throw error
      }
    }
  }

  /// A tag editor rewrites or replaces a file but leaves its music, which then plays on. The new
  /// file has not been analysed, so a helper decodes it.
  private func reopen(replacing old: File) throws(Failure) {
    let changed = Failure("it changed while it was playing")
    do throws(Failure) {
      let fresh = try File(audio.path)
      let reopened = try helper.open(audio.path)
      guard reopened.sampleRate == sampleRate, try repeatsLastRead(reopened) else { throw changed }
      hasShrunk = hasShrunk || fresh.status.size < old.status.size
      file = fresh
      decoder = reopened
    } catch {
      if error.isMissing { throw Failure("it was deleted while it was playing", code: error.code) }
      throw error.code == nil ? changed : error
    }
    isInProcess = false
    hadReadError = false
    try decoder.seek(toFrame: filePosition)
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
