import CFFmpeg
package import Core
package import Posix

/// How a cover is wanted.
package enum PictureShape: Hashable, Sendable {
  /// A JPEG of at most this many pixels each way.
  case within(Int)
  /// As large as fits the canvas, with black around it.
  case on(Canvas)
}

/// Decodes covers and encodes them again, so that no browser is handed a file's own bytes.
package enum Picture {
  static let maxBytes = 32 << 20
  private static let maxPixels: Int64 = 64 << 20
  /// JPEG's quantiser scale, from 2 (the best quality) to 31.
  private static let quantiser: Int32 = 3

  /// The source is a picture file, or the cover or a chapter's picture in an audio file.
  package static func encoded(from path: Path, chapter: Int? = nil, as shape: PictureShape)
    throws(Failure) -> [UInt8]
  {
    av_log_set_level(AV_LOG_QUIET)
    let file = try File(path)
    let isPicture = codec(of: try file.read(16)) != nil
    let tags = isPicture ? nil : try Tags(of: path)
    let embedded = chapter.map { tags?.chapters.dropFirst($0).first?.picture } ?? tags?.cover
    guard let bytes = isPicture ? try file.contents(limit: maxBytes) : embedded else {
      throw Failure("it holds no picture")
    }
    var original = av_frame_alloc()
    defer { av_frame_free(&original) }
    guard let original, decode(bytes, into: original), let result = convert(original, to: shape)
    else { throw Failure("its picture is damaged, too large or of an unknown kind") }
    return result
  }

  private static func convert(_ frame: UnsafeMutablePointer<AVFrame>, to shape: PictureShape)
    -> [UInt8]?
  {
    let orientation = orientation(of: frame)
    var (width, height) = (
      Double(max(frame.pointee.width, 1)), Double(max(frame.pointee.height, 1))
    )
    if (5...8).contains(orientation) { swap(&width, &height) }
    let factor =
      switch shape {
      case .within(let size): min(Double(size) / max(width, height), 1)
      case .on(let canvas): min(Double(canvas.width) / width, Double(canvas.height) / height)
      }
    var bitmap = Bitmap(frame, scaledBy: factor)?.opaque.turned(by: orientation)
    var output = (codec: AV_CODEC_ID_MJPEG, pixels: AV_PIX_FMT_YUVJ420P)
    if case .on(let canvas) = shape {
      bitmap = bitmap?.centred(on: canvas)
      if canvas.isPNG { output = (AV_CODEC_ID_PNG, AV_PIX_FMT_RGB24) }
    }
    return bitmap?.withFrame(as: output.pixels) {
      encode($0, with: output.codec, from: output.pixels)
    }
  }

  private static func codec(of bytes: [UInt8]) -> AVCodecID? {
    if bytes.starts(with: [0xFF, 0xD8]) { return AV_CODEC_ID_MJPEG }
    if bytes.dropFirst().starts(with: "PNG".utf8) { return AV_CODEC_ID_PNG }
    if bytes.dropFirst(8).starts(with: "WEBP".utf8) { return AV_CODEC_ID_WEBP }
    if bytes.starts(with: "GIF8".utf8) { return AV_CODEC_ID_GIF }
    return bytes.starts(with: "BM".utf8) ? AV_CODEC_ID_BMP : nil
  }

  private static func decode(_ bytes: [UInt8], into frame: UnsafeMutablePointer<AVFrame>) -> Bool {
    guard bytes.count <= maxBytes,
      let kind = codec(of: bytes).flatMap({ avcodec_find_decoder($0) })
    else { return false }
    return withCodec(kind) { context, packet in
      context.pointee.max_pixels = maxPixels
      guard avcodec_open2(context, kind, nil) >= 0, av_new_packet(packet, Int32(bytes.count)) >= 0
      else { return false }
      packet.pointee.data.update(from: bytes, count: bytes.count)
      avcodec_send_packet(context, packet)
      avcodec_send_packet(context, nil)
      return avcodec_receive_frame(context, frame) >= 0
    } ?? false
  }

  /// The EXIF orientation, which is 1 for a picture that is stored upright.
  private static func orientation(of frame: UnsafeMutablePointer<AVFrame>) -> Int {
    av_dict_get(frame.pointee.metadata, "Orientation", nil, 0).map { Int(atoi($0.pointee.value)) }
      ?? 1
  }

  /// The frame does not say `pixels` itself, as the scaler renames JPEG's formats.
  private static func encode(
    _ frame: UnsafeMutablePointer<AVFrame>, with codec: AVCodecID, from pixels: AVPixelFormat
  ) -> [UInt8]? {
    guard let kind = avcodec_find_encoder(codec) else { return nil }
    return withCodec(kind) { context, packet in
      context.pointee.width = frame.pointee.width
      context.pointee.height = frame.pointee.height
      context.pointee.pix_fmt = pixels
      context.pointee.time_base = AVRational(num: 1, den: 1)
      context.pointee.flags |= AV_CODEC_FLAG_QSCALE
      frame.pointee.quality = quantiser * FF_QP2LAMBDA
      guard avcodec_open2(context, kind, nil) >= 0, avcodec_send_frame(context, frame) >= 0,
        avcodec_receive_packet(context, packet) >= 0
      else { return nil }
      return Array(UnsafeBufferPointer(start: packet.pointee.data, count: Int(packet.pointee.size)))
    }
  }

  private static func withCodec<Value>(
    _ kind: UnsafePointer<AVCodec>,
    _ work: (UnsafeMutablePointer<AVCodecContext>, UnsafeMutablePointer<AVPacket>) -> Value?
  ) -> Value? {
    var context = avcodec_alloc_context3(kind)
    var packet = av_packet_alloc()
    defer {
      avcodec_free_context(&context)
      av_packet_free(&packet)
    }
    guard let context, let packet else { return nil }
    return work(context, packet)
  }
}
