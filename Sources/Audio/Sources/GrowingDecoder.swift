import Core
import Media
import Posix

/// Decodes a file that is still being downloaded. The file's end counts as the audio's end only if
/// the download was complete when the decoder last looked.
final class GrowingDecoder: Decoder {
  /// A packet that is cut off decodes to noise, so the last frames before the end are held back.
  private static let marginFrames = 16_384
  /// The audio that must have arrived before playing from the start, and from anywhere else.
  private static let bufferSeconds = (atStart: 1, elsewhere: 4)
  /// After an attempt that found too little, the decoder rests for this multiple of the time that
  /// it took. Such attempts then take at most a tenth of the thread.
  private static let restPerAttempt: Int64 = 9

  let sampleRate: Int
  private let download: DownloadProgress
  private let path: Path
  private let helper: Helper
  /// mpg123 reads on as a file grows, and keeps what it has indexed. The others must open it again.
  private let followsGrowth: Bool
  private var decoder: any Decoder
  /// The download's state when the decoder last looked at the file.
  private var seenState: DownloadProgress.State
  private var position = 0
  private var decodedAhead: [Float] = []
  private var hasEnded = false
  /// The frame at which too little was last found, and when to look again, in nanoseconds.
  private var underrun: (frame: Int, retryAt: Int64)?

  init(_ path: Path, download: DownloadProgress, helper: Helper) throws(Failure) {
    self.path = path
    self.download = download
    self.helper = helper
    seenState = download.state
    do throws(Failure) {
      if seenState == .growing(bytes: 0) { throw DownloadProgress.notDownloaded }
      decoder = try helper.open(path)
      followsGrowth = try Format.of(File(path)).format == .mp3
    } catch {
      throw Self.cause(of: error, given: seenState)
    }
    sampleRate = decoder.sampleRate
  }

  func claimedFrames() -> Int? { nil }

  func seek(toFrame frame: Int) throws(Failure) {
    position = frame
    decodedAhead = []
    hasEnded = false
    let seconds = frame == 0 ? Self.bufferSeconds.atStart : Self.bufferSeconds.elsewhere
    try fill(to: seconds * sampleRate, afterSeek: true)
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try fill(to: frames, afterSeek: false)
    let samples = Array(decodedAhead.prefix(frames * StreamGrid.channels))
    decodedAhead.removeFirst(samples.count)
    position += samples.count / StreamGrid.channels
    return samples
  }

  private func fill(to frames: Int, afterSeek: Bool) throws(Failure) {
    let began = Process.monotonicNanoseconds
    if let underrun, position >= underrun.frame, case .growing = download.state,
      download.state == seenState || began < underrun.retryAt
    {
      throw DownloadProgress.notDownloaded
    }
    do throws(Failure) {
      if underrun != nil {
        underrun = nil
        try lookAgain()
      } else if afterSeek {
        try decoder.seek(toFrame: position)
      }
      while !hasEnded, decodedAhead.count < (frames + Self.marginFrames) * StreamGrid.channels {
        let more = try decoder.read(frames: Self.marginFrames)
        if more.isEmpty, seenState != .complete { throw DownloadProgress.notDownloaded }
        decodedAhead += more
        hasEnded = more.isEmpty
      }
    } catch {
      let now = Process.monotonicNanoseconds
      decodedAhead = []
      underrun = (position, now + Self.restPerAttempt * (now - began))
      // A download that had failed may have been taken up again.
      guard download.state == seenState else { throw DownloadProgress.notDownloaded }
      throw Self.cause(of: error, given: seenState)
    }
  }

  private func lookAgain() throws(Failure) {
    seenState = download.state
    // Start over, as the last read may have stopped in the middle of a frame.
    if followsGrowth { try decoder.seek(toFrame: 0) } else { decoder = try helper.open(path) }
    guard decoder.sampleRate == sampleRate else { throw Failure("it changed while it was playing") }
    try decoder.seek(toFrame: position)
  }

  /// A decoder's failure is the file's fault only once the whole file is there.
  private static func cause(of failure: Failure, given state: DownloadProgress.State) -> Failure {
    switch state {
    case .growing: DownloadProgress.notDownloaded
    case .complete: failure
    case .failed(let cause): cause
    }
  }
}
