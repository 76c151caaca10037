import CMpg123
package import Core
import Glibc
package import Posix

/// What a pass over a whole file finds: its true length, and where its frames lie.
package struct SeekIndex: Sendable {
  package let duration: MediaTime
  /// The index is good only while the file stays as it was.
  package let file: FileStatus
  fileprivate let offsets: [off_t]
  fileprivate let framesPerOffset: off_t
}

/// Decodes one MP3 to interleaved stereo at its own rate, without the encoder's delay and padding.
package final class MP3Decoder {
  /// Shorter files are not music, and a queue of them would flood the timeline.
  private static let shortest = MediaTime(.milliseconds(100))
  /// How much junk or damage to search through for the next frame.
  private static let resyncBytes = 1 << 20

  package private(set) var sampleRate = 0
  package let file: File
  private let handle: OpaquePointer

  package init(_ path: Path) throws(Failure) {
    file = try File(path)
    guard file.status.size > 0 else { throw Failure("the file is empty") }
    if let format = try FileSignature(of: file).foreignFormat {
      throw Failure("it is \(format), not MP3")
    }
    guard let handle = mpg123_new(nil, nil) else { throw Failure("out of memory") }
    self.handle = handle
    let flags = [MPG123_QUIET, MPG123_GAPLESS, MPG123_SKIP_ID3V2, MPG123_FORCE_STEREO]
    set(MPG123_ADD_FLAGS, to: flags.reduce(0) { $0 | Int($1.rawValue) })
    set(MPG123_RESYNC_LIMIT, to: Self.resyncBytes)
    acceptFloats(atRate: 0)
    guard mpg123_open_fd(handle, file.descriptor) == 0,
      mpg123_getformat(handle, &sampleRate, nil, nil) == 0, sampleRate > 0, hasRunOfFrames()
    else { throw Failure("it holds no MP3 audio") }
    // If files of different rates were joined into this one, mpg123 converts the later ones.
    acceptFloats(atRate: sampleRate)
    // A frame borrows up to 511 bytes from earlier ones, or 255 below 32 kHz, and at the lowest bit
    // rates each of those lends only 58 or 1. A seek must decode them all to be exact.
    set(MPG123_PREFRAMES, to: sampleRate >= 32_000 ? 12 : 260)
    try seek(toFrame: 0)
    if let duration = declaredDuration { try Self.checkLength(duration) }
  }

  deinit { mpg123_delete(handle) }

  /// The length that the encoder wrote in a header, if it did. A truncated file is shorter.
  package var declaredDuration: MediaTime? {
    var delay = -1
    mpg123_getstate2(handle, Int32(MPG123_ENC_DELAY.rawValue), &delay, nil)
    let frames = mpg123_length(handle)
    return delay >= 0 && frames > 0 ? time(ofFrame: frames) : nil
  }

  /// Reads every frame's header. It can take seconds, so it is never done on a playback thread.
  package static func index(_ path: Path) throws(Failure) -> SeekIndex {
    let decoder = try MP3Decoder(path)
    var (offsets, step, count) = (UnsafeMutablePointer<off_t>?.none, off_t(0), 0)
    guard mpg123_scan(decoder.handle) == 0,
      mpg123_index(decoder.handle, &offsets, &step, &count) == 0
    else { throw decoder.damage }
    let duration = decoder.time(ofFrame: mpg123_length(decoder.handle))
    try checkLength(duration)
    return SeekIndex(
      duration: duration, file: decoder.file.status,
      offsets: Array(UnsafeBufferPointer(start: offsets, count: count)), framesPerOffset: step)
  }

  /// Makes far seeks quick. They are exact without it too.
  package func adopt(_ index: SeekIndex) {
    guard index.file == file.status, !index.offsets.isEmpty else { return }
    var offsets = index.offsets
    mpg123_set_index(handle, &offsets, index.framesPerOffset, offsets.count)
  }

  /// Past the end, the next read returns nothing.
  package func seek(toFrame frame: Int) throws(Failure) {
    let reached = mpg123_seek(handle, frame, SEEK_SET)
    guard reached >= 0 || reached == MPG123_DONE.rawValue else { throw damage }
  }

  /// Up to `frames` frames, and none only at the end.
  package func read(frames: Int) throws(Failure) -> [Float] {
    var samples = [Float](repeating: 0, count: frames * StreamGrid.channels)
    var (status, filled) = (MPG123_NEW_FORMAT.rawValue, 0)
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

  private static func checkLength(_ duration: MediaTime) throws(Failure) {
    guard duration >= shortest else { throw Failure("it is shorter than a tenth of a second") }
  }

  private func time(ofFrame frame: Int) -> MediaTime {
    MediaTime(value: Int64(frame), timescale: Int32(clamping: sampleRate))
  }

  private func set(_ parameter: mpg123_parms, to value: Int) {
    mpg123_param2(handle, Int32(parameter.rawValue), value, 0)
  }

  /// A rate of 0 means any.
  private func acceptFloats(atRate rate: Int) {
    mpg123_format_none(handle)
    mpg123_format2(handle, rate, Int32(MPG123_STEREO.rawValue), Int32(MPG123_ENC_FLOAT_32.rawValue))
  }

  /// Any large file holds bytes that look like a frame or two. Only an MP3 has them back to back.
  private func hasRunOfFrames() -> Bool {
    var (run, expected) = (0, off_t(-1))
    for _ in 0..<64 {
      var info = mpg123_frameinfo2()
      guard mpg123_info2(handle, &info) == 0 else { return false }
      let position = mpg123_framepos(handle)
      run = position == expected ? run + 1 : 1
      if run == 4 { return true }
      expected = position + off_t(info.framesize)
      let status = mpg123_framebyframe_next(handle)
      guard status == 0 || status == MPG123_NEW_FORMAT.rawValue else { return false }
    }
    return false
  }
}
