import CFFmpeg
import Posix

/// A container's audio as libavcodec decodes it, frame by frame.
final class FrameReader {
  /// Damaged packets are skipped, up to this many in a row.
  private static let maxBadPackets = 200

  let container: Container
  let audio: UnsafeMutablePointer<AVStream>
  private var codec: UnsafeMutablePointer<AVCodecContext>?
  private var packet = av_packet_alloc()
  private var frame = av_frame_alloc()

  init(_ container: Container) throws(Failure) {
    guard let audio = container.audio else { throw Failure("it holds no audio") }
    self.container = container
    self.audio = audio
    for other in container.streams where other != audio { other.pointee.discard = AVDISCARD_ALL }
    let parameters = audio.pointee.codecpar
    let tag = parameters?.pointee.codec_tag ?? 0
    if ["drms", "aavd", "enca"].contains(where: withUnsafeBytes(of: tag, Array.init).spells) {
      throw Failure("it is copy-protected")
    }
    guard let kind = parameters.flatMap({ avcodec_find_decoder($0.pointee.codec_id) }) else {
      throw Failure("its audio is in an unknown encoding")
    }
    codec = avcodec_alloc_context3(kind)
    codec?.pointee.pkt_timebase = audio.pointee.time_base
    guard codec != nil, packet != nil, frame != nil,
      avcodec_parameters_to_context(codec, parameters) >= 0, avcodec_open2(codec, kind, nil) >= 0
    else { throw Failure("its headers are damaged or missing") }
  }

  deinit {
    avcodec_free_context(&codec)
    av_packet_free(&packet)
    av_frame_free(&frame)
  }

  /// The next frame, which is valid until the next call. Nil at the end.
  func next() throws(Failure) -> UnsafeMutablePointer<AVFrame>? {
    var badPackets = 0
    while badPackets < Self.maxBadPackets {
      let status = avcodec_receive_frame(codec, frame)
      if status == 0 { return frame }
      if status == tutti_av_end_of_file { return nil }
      guard av_read_frame(container.context, packet) >= 0 else {
        if avcodec_send_packet(codec, nil) < 0 { return nil }
        continue
      }
      defer { av_packet_unref(packet) }
      if let start = flacFrameStart { packet?.pointee.pts = start }
      if packet?.pointee.stream_index == audio.pointee.index, avcodec_send_packet(codec, packet) < 0
      {
        badPackets += 1
      }
    }
    throw Failure("its audio is damaged")
  }

  /// The packet's position according to its FLAC frame header. After a seek, the Ogg demuxer's own
  /// timestamp is a page out.
  private var flacFrameStart: Int64? {
    let parameters = audio.pointee.codecpar.pointee
    guard parameters.codec_id == AV_CODEC_ID_FLAC, parameters.extradata_size >= 4,
      audio.pointee.time_base.den == parameters.sample_rate, let packet = packet?.pointee,
      packet.size > 10, packet.data[0] == 0xFF
    else { return nil }
    // The number is coded like UTF-8. It counts samples if blocks vary in size, and else blocks.
    let length = (~packet.data[4]).leadingZeroBitCount
    guard length < 8 else { return nil }
    let number = (0..<max(length - 1, 0)).reduce(Int64(packet.data[4] & (0x7F >> length))) {
      $0 << 6 | Int64(packet.data[5 + $1] & 0x3F)
    }
    let blockSize = Int64(parameters.extradata[2]) << 8 | Int64(parameters.extradata[3])
    return packet.data[1] & 1 == 1 ? number : number * blockSize
  }

  /// Seeks to a packet at or before `timestamp`, if the container can tell. Returns whether it
  /// succeeded.
  func seek(to timestamp: Int64) -> Bool {
    avcodec_flush_buffers(codec)
    return av_seek_frame(container.context, audio.pointee.index, timestamp, AVSEEK_FLAG_BACKWARD)
      >= 0
  }
}

extension [UInt8] {
  fileprivate func spells(_ text: String) -> Bool { elementsEqual(text.utf8) }
}
