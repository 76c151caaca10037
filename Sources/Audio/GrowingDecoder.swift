import Core
import Media
import Posix

/// Decodes a file that is still being downloaded. Its end is believed only if the download was
/// complete when the decoder last looked.
final class GrowingDecoder: Decoder {
  /// A packet that is cut off decodes to noise, so the last frames before the end are held back.
  private static let marginFrames = 16_384
  /// In seconds: what must be there before a start, and before going on after a wait.
  private static let (firstCushion, cushion) = (1, 4)
  /// Finding that there is still too little takes at most a tenth of its thread's time.
  private static let restPerAttempt: Int64 = 9

  let sampleRate: Int
  let growth: Growth
  private let path: Path
  private let helper: Helper
  /// mpg123 reads on as a file grows, and keeps what it has indexed. The others must open it again.
  private let readsOn: Bool
  private var decoder: any Decoder
  private var seen: Growth.State
  private var position = 0
  private var ahead: [Float] = []
  private var hasEnded = false
  /// Where it last found too little, and when it may look again.
  private var drought: (frame: Int, until: Int64)?

  init(_ path: Path, growth: Growth, helper: Helper) throws(Failure) {
    (self.path, self.growth, self.helper, seen) = (path, growth, helper, growth.state)
    do throws(Failure) {
      if seen == .growing(bytes: 0) { throw Growth.tooSoon }
      decoder = try helper.open(path)
      readsOn = try Format.of(File(path)).format == .mp3
    } catch {
      throw Self.verdict(on: error, given: seen)
    }
    sampleRate = decoder.sampleRate
  }

  func claimedFrames() -> Int? { nil }

  func seek(toFrame frame: Int) throws(Failure) {
    (position, ahead, hasEnded) = (frame, [], false)
    try fill(to: (frame == 0 ? Self.firstCushion : Self.cushion) * sampleRate, afterSeek: true)
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try fill(to: frames, afterSeek: false)
    let samples = Array(ahead.prefix(frames * StreamGrid.channels))
    ahead.removeFirst(samples.count)
    position += samples.count / StreamGrid.channels
    return samples
  }

  private func fill(to frames: Int, afterSeek: Bool) throws(Failure) {
    let began = Process.monotonicNanoseconds
    if let drought, position >= drought.frame, case .growing = growth.state,
      growth.state == seen || began < drought.until
    {
      throw Growth.tooSoon
    }
    do throws(Failure) {
      if drought.take() != nil {
        try lookAgain()
      } else if afterSeek {
        try decoder.seek(toFrame: position)
      }
      while !hasEnded, ahead.count < (frames + Self.marginFrames) * StreamGrid.channels {
        let more = try decoder.read(frames: Self.marginFrames)
        if more.isEmpty, seen != .complete { throw Growth.tooSoon }
        ahead += more
        hasEnded = more.isEmpty
      }
    } catch {
      let now = Process.monotonicNanoseconds
      (ahead, drought) = ([], (position, now + Self.restPerAttempt * (now - began)))
      // A download that had failed may have been taken up again.
      throw growth.state == seen ? Self.verdict(on: error, given: seen) : Growth.tooSoon
    }
  }

  private func lookAgain() throws(Failure) {
    seen = growth.state
    // From the start, as the last read may have stopped in the middle of a frame.
    if readsOn { try decoder.seek(toFrame: 0) } else { decoder = try helper.open(path) }
    guard decoder.sampleRate == sampleRate else { throw Failure("it changed while it was playing") }
    try decoder.seek(toFrame: position)
  }

  private static func verdict(on failure: Failure, given state: Growth.State) -> Failure {
    switch state {
    case .growing: Growth.tooSoon
    case .complete: failure
    case .failed(let cause): cause
    }
  }
}
