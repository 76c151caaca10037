import CMpg123
import Core
import Glibc
import Posix

/// MP3 of one sample rate, through libmpg123.
final class MP3Decoder: Decoder {
  private(set) var sampleRate = 0
  private let stream: FileStream
  private let reader: MP3Reader
  /// The bit rates of the first few frames, in kbit/s.
  private var bitRates: Set<Int32> = []
  private var firstFrameOffset = 0

  private var handle: OpaquePointer { reader.handle }

  init(_ stream: FileStream, index: SeekIndex = SeekIndex()) throws(Failure) {
    self.stream = stream
    reader = try MP3Reader(stream)
    sampleRate = reader.sampleRate
    firstFrameOffset = mpg123_framepos(handle)
    guard hasRunOfFrames() else { throw MP3Reader.notAudio }
    // mpg123 then converts any frame of another rate, though not well.
    reader.acceptFloats(atRate: sampleRate)
    // A frame borrows up to 511 bytes from earlier ones, or 255 below 32 kHz, and at the lowest bit
    // rates each of those lends only 58 or 1. A seek must decode them all to be exact.
    reader.set(MPG123_PREFRAMES, to: sampleRate >= 32_000 ? 12 : 260)
    reader.adopt(index)
    try seek(toFrame: 0)
  }

  func claimedFrames() -> Int? {
    var delay = -1
    mpg123_getstate2(handle, Int32(MPG123_ENC_DELAY.rawValue), &delay, nil)
    // Without a header the length is the size over the bit rate, which must then be constant. A
    // low one may be the silence at the start of a variable stream.
    let isConstant = bitRates.count == 1 && bitRates.allSatisfy { $0 >= 64 }
    let isGuess = delay < 0 && (!isConstant || stream.size < 1 << 20)
    // The header of files that were joined tells of the first alone.
    let mostKilobits = isConstant ? Double(bitRates.first ?? 0) : 320
    let seconds = Double(mpg123_length(handle)) / Double(sampleRate)
    let isJoined = Double(stream.size - firstFrameOffset) > 1.1 * seconds * mostKilobits * 125
    let frames = isGuess || isJoined ? countFrames() : mpg123_length(handle)
    return frames > 0 ? frames : nil
  }

  /// Reads the whole stream for its exact length.
  func countFrames() -> Int {
    mpg123_scan(handle)
    return max(mpg123_length(handle), 0)
  }

  var index: SeekIndex { reader.index }

  /// Takes the index that another reader of the same stream has built.
  func adopt(_ index: SeekIndex) { reader.adopt(index) }

  func seek(toFrame frame: Int) throws(Failure) {
    let reached = mpg123_seek(handle, frame, SEEK_SET)
    guard reached >= 0 || reached == MPG123_DONE.rawValue else { throw damage }
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    var samples = [Float](repeating: 0, count: frames * StreamGrid.channels)
    var status = MPG123_NEW_FORMAT.rawValue
    var filled = 0
    while status == MPG123_NEW_FORMAT.rawValue, filled == 0 {
      status = samples.withUnsafeMutableBytes {
        mpg123_read(handle, $0.baseAddress, $0.count, &filled)
      }
    }
    guard filled > 0 || status == MPG123_DONE.rawValue else { throw damage }
    samples.removeLast(samples.count - filled / MemoryLayout<Float>.size)
    return samples
  }

  private var damage: Failure {
    Failure("it is damaged (\(String(cString: mpg123_plain_strerror(mpg123_errcode(handle)))))")
  }

  /// Whether the file has several frames back to back. Any large file holds bytes that look like a
  /// frame or two, but only an MP3 has a run of them.
  private func hasRunOfFrames() -> Bool {
    var run = 0
    var longestRun = 0
    var expected = off_t(-1)
    for _ in 0..<64 {
      guard let info = reader.frameInfo else { break }
      let position = mpg123_framepos(handle)
      run = position == expected ? run + 1 : 1
      longestRun = max(longestRun, run)
      bitRates.insert(info.bitrate)
      expected = position + off_t(info.framesize)
      guard reader.advance() else { break }
    }
    return longestRun >= 4
  }
}
