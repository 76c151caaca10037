import CMpg123
import Core
import Glibc
import Posix

/// MP3, through libmpg123.
final class MP3Decoder: Decoder {
  /// How much junk or damage to search through for the next frame.
  private static let resyncBytes = 1 << 20
  /// A seek reads every frame from the last index entry on. This many take about a millisecond.
  private static let framesPerIndexEntry = 1024

  private(set) var sampleRate = 0
  private let stream: FileStream
  private let handle: OpaquePointer
  /// The bit rates of the first few frames, in kbit/s.
  private var bitRates: Set<Int32> = []

  init(_ stream: FileStream, index: SeekIndex) throws(Failure) {
    self.stream = stream
    guard let handle = mpg123_new(nil, nil) else { throw Failure("out of memory") }
    self.handle = handle
    let flags = [MPG123_QUIET, MPG123_GAPLESS, MPG123_SKIP_ID3V2, MPG123_FORCE_STEREO]
    set(MPG123_ADD_FLAGS, to: flags.reduce(0) { $0 | Int($1.rawValue) })
    set(MPG123_RESYNC_LIMIT, to: Self.resyncBytes)
    acceptFloats(atRate: 0)
    mpg123_replace_reader_handle(
      handle, { FileStream.at($0)?.read(into: $1, count: $2) ?? -1 },
      { Int(FileStream.at($0)?.seek(by: Int64($1), from: $2) ?? -1) }, nil)
    guard mpg123_open_handle(handle, stream.context) == 0,
      mpg123_getformat(handle, &sampleRate, nil, nil) == 0, sampleRate > 0, hasRunOfFrames()
    else { throw Failure("it is not audio in a known format") }
    // If files of different rates were joined into this one, mpg123 converts the later ones.
    acceptFloats(atRate: sampleRate)
    // A frame borrows up to 511 bytes from earlier ones, or 255 below 32 kHz, and at the lowest bit
    // rates each of those lends only 58 or 1. A seek must decode them all to be exact.
    set(MPG123_PREFRAMES, to: sampleRate >= 32_000 ? 12 : 260)
    if index.offsets.count > 1, index.step > 0 {
      var offsets = index.offsets
      mpg123_set_index(handle, &offsets, index.step, offsets.count)
    }
    try seek(toFrame: 0)
  }

  deinit { mpg123_delete(handle) }

  func claimedFrames() -> Int? {
    var delay = -1
    mpg123_getstate2(handle, Int32(MPG123_ENC_DELAY.rawValue), &delay, nil)
    // Without a header the length is the size over the bit rate, which must then be constant. A
    // low one may be the silence at the start of a variable stream.
    let isConstant = bitRates.count == 1 && bitRates.allSatisfy { $0 >= 64 }
    if delay < 0, !isConstant || stream.size < 1 << 20 { mpg123_scan(handle) }
    let frames = mpg123_length(handle)
    return frames > 0 ? frames : nil
  }

  var index: SeekIndex {
    var offsets: UnsafeMutablePointer<off_t>?
    var step = off_t(0)
    var count = 0
    guard mpg123_index(handle, &offsets, &step, &count) == 0, let offsets, step > 0 else {
      return SeekIndex()
    }
    let thinning = max(Self.framesPerIndexEntry / step, 1)
    return SeekIndex(
      step: step * thinning, offsets: stride(from: 0, to: count, by: thinning).map { offsets[$0] })
  }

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

  private func set(_ parameter: mpg123_parms, to value: Int) {
    mpg123_param2(handle, Int32(parameter.rawValue), value, 0)
  }

  /// Sets the output to stereo floats at `rate`. A rate of 0 means any.
  private func acceptFloats(atRate rate: Int) {
    mpg123_format_none(handle)
    mpg123_format2(handle, rate, Int32(MPG123_STEREO.rawValue), Int32(MPG123_ENC_FLOAT_32.rawValue))
  }

  /// Whether the file has several frames back to back. Any large file holds bytes that look like a
  /// frame or two, but only an MP3 has a run of them.
  private func hasRunOfFrames() -> Bool {
    var run = 0
    var longestRun = 0
    var expected = off_t(-1)
    for _ in 0..<64 {
      var info = mpg123_frameinfo2()
      guard mpg123_info2(handle, &info) == 0 else { break }
      let position = mpg123_framepos(handle)
      run = position == expected ? run + 1 : 1
      longestRun = max(longestRun, run)
      bitRates.insert(info.bitrate)
      expected = position + off_t(info.framesize)
      let status = mpg123_framebyframe_next(handle)
      guard status == 0 || status == MPG123_NEW_FORMAT.rawValue else { break }
    }
    return longestRun >= 4
  }
}
