import CFLAC
import Glibc
import Posix

/// FLAC of more than 24 bits, through libFLAC. FFmpeg decodes that only from version 6 on.
final class FLACDecoder: Decoder {
  private(set) var sampleRate = 0
  private let stream: FileStream
  private let handle: UnsafeMutablePointer<FLAC__StreamDecoder>
  private var converter: StereoConverter?
  private var failure: Failure?
  private var isPastEnd = false

  static func isNeeded(for stream: FileStream) -> Bool {
    let head = stream.head(512)
    // In the stream's description, five bits hold the sample size less one.
    guard let start = head.firstRange(of: "fLaC".utf8)?.lowerBound, head.count > start + 21 else {
      return false
    }
    return (head[start + 20] & 1) << 4 | head[start + 21] >> 4 >= 24
  }

  init(_ stream: FileStream, isOgg: Bool) throws(Failure) {
    guard let handle = FLAC__stream_decoder_new() else { throw Failure("out of memory") }
    self.handle = handle
    self.stream = stream
    let start = isOgg ? FLAC__stream_decoder_init_ogg_stream : FLAC__stream_decoder_init_stream
    let status = start(
      handle,
      { _, buffer, count, context in
        let got =
          FLACDecoder.at(context)?.stream.read(into: buffer, count: count?.pointee ?? 0) ?? 0
        count?.pointee = max(got, 0)
        return got > 0
          ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM
      },
      { _, offset, context in
        FLACDecoder.at(context)?.stream.seek(by: Int64(clamping: offset), from: SEEK_SET) == -1
          ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR : FLAC__STREAM_DECODER_SEEK_STATUS_OK
      },
      { _, offset, context in
        offset?.pointee = UInt64(FLACDecoder.at(context)?.stream.position ?? 0)
        return FLAC__STREAM_DECODER_TELL_STATUS_OK
      },
      { _, size, context in
        size?.pointee = UInt64(FLACDecoder.at(context)?.stream.size ?? 0)
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK
      },
      { _, _ in 0 },
      { _, frame, planes, context in
        if let frame, let planes { FLACDecoder.at(context)?.add(frame.pointee.header, planes) }
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE
      }, nil, { _, _, _ in }, Unmanaged.passUnretained(self).toOpaque())
    guard status == FLAC__STREAM_DECODER_INIT_STATUS_OK else { throw Failure("out of memory") }
    try fill()
    guard converter != nil else { throw Failure("it holds no audio") }
  }

  deinit { FLAC__stream_decoder_delete(handle) }

  func claimedFrames() -> Int? {
    let total = FLAC__stream_decoder_get_total_samples(handle)
    return total > 0 ? Int(clamping: total) : nil
  }

  func seek(toFrame frame: Int) throws(Failure) {
    converter?.reset()
    FLAC__stream_decoder_flush(handle)
    isPastEnd = FLAC__stream_decoder_seek_absolute(handle, UInt64(clamping: frame)) == 0
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    guard !isPastEnd else { return [] }
    try fill()
    return converter?.take(frames: frames) ?? []
  }

  private func fill() throws(Failure) {
    while converter?.isEmpty ?? true, failure == nil,
      FLAC__stream_decoder_get_state(handle) != FLAC__STREAM_DECODER_END_OF_STREAM,
      FLAC__stream_decoder_process_single(handle) != 0
    {}
    if let failure = failure.take() { throw failure }
  }

  private func add(_ header: FLAC__FrameHeader, _ planes: UnsafePointer<UnsafePointer<Int32>?>) {
    let rate = Int(header.sample_rate)
    if converter == nil {
      sampleRate = rate
      converter = StereoConverter(outputRate: rate)
    }
    let frames = Int(header.blocksize)
    let scale = exp2(1 - Float(header.bits_per_sample))
    let floats = (0..<Int(header.channels)).map { channel in
      let plane = UnsafeMutableBufferPointer<Float>.allocate(capacity: frames)
      let integers = UnsafeBufferPointer(start: planes[channel], count: frames)
      _ = plane.initialize(from: integers.lazy.map { Float($0) * scale })
      return plane.baseAddress
    }
    defer { for plane in floats { plane?.deallocate() } }
    do { try converter?.add(planes: floats, frames: frames, rate: rate) } catch { failure = error }
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> FLACDecoder? {
    context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }
}
