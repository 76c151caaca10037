import CVorbisFile
import Posix

/// Ogg Vorbis, through libvorbisfile.
final class VorbisDecoder: Decoder {
  let sampleRate: Int
  private let stream: FileStream
  private let handle: UnsafeMutablePointer<OggVorbis_File>
  private let converter: StereoConverter
  private var isPastEnd = false

  init(_ stream: FileStream) throws(Failure) {
    let callbacks = ov_callbacks(
      read_func: { max(FileStream.at($3)?.read(into: $0, count: $1 * $2) ?? 0, 0) },
      seek_func: { FileStream.at($0)?.seek(by: $1, from: $2) ?? -1 < 0 ? -1 : 0 },
      close_func: nil, tell_func: { FileStream.at($0)?.position ?? -1 })
    let handle = UnsafeMutablePointer<OggVorbis_File>.allocate(capacity: 1)
    guard ov_open_callbacks(stream.context, handle, nil, 0, callbacks) == 0 else {
      handle.deallocate()
      throw Failure("its Vorbis headers are damaged")
    }
    self.stream = stream
    self.handle = handle
    sampleRate = ov_info(handle, 0)?.pointee.rate ?? 0
    converter = StereoConverter(outputRate: sampleRate)
  }

  deinit {
    ov_clear(handle)
    handle.deallocate()
  }

  func claimedFrames() -> Int? {
    Int(exactly: (max(ov_time_total(handle, -1), 0) * Double(sampleRate)).rounded())
  }

  func seek(toFrame frame: Int) throws(Failure) {
    converter.reset()
    isPastEnd = frame >= claimedFrames() ?? 0
    guard !isPastEnd else { return }
    // Chained streams may differ in rate, so a seek across them must be in seconds.
    let status =
      ov_streams(handle) == 1
      ? ov_pcm_seek(handle, Int64(frame))
      : ov_time_seek(handle, (Double(frame) + 0.01) / Double(sampleRate))
    guard status == 0 else { throw Failure("it is damaged at that position") }
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    while converter.isEmpty, !isPastEnd {
      var planes: UnsafeMutablePointer<UnsafeMutablePointer<Float>?>?
      let count = ov_read_float(handle, &planes, 4096, nil)
      try stream.checkReads()
      if count == OV_HOLE { continue }
      guard count >= 0 else { throw Failure("its Vorbis stream is damaged") }
      guard count > 0, let info = ov_info(handle, -1)?.pointee else { break }
      let channels = UnsafeBufferPointer(start: planes, count: Int(info.channels))
      try converter.add(
        planes: Self.waveOrder(channels.count).map { channels[$0] }, frames: count, rate: info.rate)
    }
    return converter.take(frames: frames)
  }

  /// For each channel in WAVE's order, its place in Vorbis's.
  private static func waveOrder(_ channels: Int) -> [Int] {
    switch channels {
    case 3: [0, 2, 1]
    case 5: [0, 2, 1, 3, 4]
    case 6: [0, 2, 1, 5, 3, 4]
    case 7: [0, 2, 1, 6, 5, 3, 4]
    case 8: [0, 2, 1, 7, 5, 6, 3, 4]
    default: Array(0..<channels)
    }
  }
}
