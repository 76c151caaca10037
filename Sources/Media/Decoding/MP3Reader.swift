import CMpg123
import Glibc
import Posix

/// A libmpg123 handle on a stream, at its first frame.
final class MP3Reader {
  static let notAudio = Failure("it is not audio in a known format")
  /// How much junk or damage to search through for the next frame.
  private static let resyncBytes = 1 << 20
  /// A seek reads every frame from the last index entry on. This many take about a millisecond.
  private static let framesPerIndexEntry = 1024

  let handle: OpaquePointer
  /// Of the first frame.
  private(set) var sampleRate = 0
  private let stream: FileStream

  init(_ stream: FileStream) throws(Failure) {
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
      mpg123_getformat(handle, &sampleRate, nil, nil) == 0, sampleRate > 0
    else { throw Self.notAudio }
  }

  deinit { mpg123_delete(handle) }

  func set(_ parameter: mpg123_parms, to value: Int) {
    mpg123_param2(handle, Int32(parameter.rawValue), value, 0)
  }

  /// Sets the output to stereo floats at `rate`. A rate of 0 means any.
  func acceptFloats(atRate rate: Int) {
    mpg123_format_none(handle)
    mpg123_format2(handle, rate, Int32(MPG123_STEREO.rawValue), Int32(MPG123_ENC_FLOAT_32.rawValue))
  }

  /// The header of the frame that the reader is at.
  var frameInfo: mpg123_frameinfo2? {
    var info = mpg123_frameinfo2()
    return mpg123_info2(handle, &info) == 0 ? info : nil
  }

  /// Goes to the next frame without decoding. Returns false at the end.
  func advance() -> Bool {
    [0, MPG123_NEW_FORMAT.rawValue].contains(mpg123_framebyframe_next(handle))
  }

  /// Covers the frames that have been read so far.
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

  func adopt(_ index: SeekIndex) {
    guard index.offsets.count > 1, index.step > 0 else { return }
    var offsets = index.offsets
    mpg123_set_index(handle, &offsets, index.step, offsets.count)
  }
}
