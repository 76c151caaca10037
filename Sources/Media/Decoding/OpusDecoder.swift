import COpusFile
import Posix

/// Ogg Opus, through libopusfile.
final class OpusDecoder: Decoder {
  /// Extra frames to decode before a seek's target. The library itself starts only 80 ms before,
  /// which leaves the sound near to a straight decode but not equal.
  private static let extraPreRoll = 24_000

  let sampleRate = 48_000
  private let stream: FileStream
  private let handle: OpaquePointer
  private var framesToDrop = 0
  private var isPastEnd = false

  init(_ stream: FileStream) throws(Failure) {
    self.stream = stream
    var callbacks = OpusFileCallbacks(
      read: { Int32(FileStream.at($0)?.read(into: $1, count: Int($2)) ?? -1) },
      seek: { FileStream.at($0)?.seek(by: $1, from: $2) ?? -1 < 0 ? -1 : 0 },
      tell: { Int64(FileStream.at($0)?.position ?? -1) }, close: nil)
    guard let handle = op_open_callbacks(stream.context, &callbacks, nil, 0, nil) else {
      throw Failure("its Opus headers are damaged")
    }
    self.handle = handle
  }

  deinit { op_free(handle) }

  func claimedFrames() -> Int? { Int(max(op_pcm_total(handle, -1), 0)) }

  func seek(toFrame frame: Int) throws(Failure) {
    isPastEnd = frame >= claimedFrames() ?? 0
    guard !isPastEnd else { return }
    framesToDrop = min(frame, Self.extraPreRoll)
    guard op_pcm_seek(handle, Int64(frame - framesToDrop)) == 0 else {
      throw Failure("it is damaged at that position")
    }
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    var samples = [Float](repeating: 0, count: 2 * frames)
    while !isPastEnd {
      let wanted = framesToDrop > 0 ? min(framesToDrop, frames) : frames
      let count = op_read_float_stereo(handle, &samples, Int32(2 * wanted))
      try stream.checkReads()
      if count == OP_HOLE { continue }
      guard count >= 0 else { throw Failure("its Opus stream is damaged") }
      if framesToDrop == 0 || count == 0 { return Array(samples.prefix(2 * Int(count))) }
      framesToDrop -= Int(count)
    }
    return []
  }
}
