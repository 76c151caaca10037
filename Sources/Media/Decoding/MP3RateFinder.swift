import CMpg123
import Glibc
import Posix

/// Walks an MP3's frame headers to find where its sample rate changes.
final class MP3RateFinder {
  /// Damage can look like a frame or two of another rate.
  private static let minRun = 4

  private let reader: MP3Reader
  private let secondsPerFrame: Double
  /// The latest frames, if they all have one other rate.
  private var run: (offset: Int, rate: Int, count: Int)?
  private var hasMetEnd = false

  init(_ stream: FileStream) throws(Failure) {
    reader = try MP3Reader(stream)
    secondsPerFrame = mpg123_tpf(reader.handle)
  }

  var sampleRate: Int { reader.sampleRate }
  var index: SeekIndex { reader.index }

  /// The byte offset at which the rate changes, if it does so before `seconds` or shortly after.
  func change(within seconds: Double) -> Int? {
    let handle = reader.handle
    let frames = (seconds + 1) / secondsPerFrame
    func isShort() -> Bool { Double(mpg123_tellframe(handle) - 2 * Self.minRun) < frames }
    if hasMetEnd, isShort() {
      // The file may have grown since, and its last frame may have been cut.
      mpg123_seek_frame(handle, max(mpg123_tellframe(handle) - 2 * Self.minRun, 0), SEEK_SET)
      run = nil
    }
    while run != nil || isShort() {
      hasMetEnd = !reader.advance()
      guard !hasMetEnd, let rate = reader.frameInfo?.rate else { return nil }
      if rate == sampleRate {
        run = nil
      } else if let found = run, found.rate == rate {
        if found.count + 1 >= Self.minRun { return found.offset }
        run?.count += 1
      } else {
        run = (mpg123_framepos(handle), rate, 1)
      }
    }
    return nil
  }
}
