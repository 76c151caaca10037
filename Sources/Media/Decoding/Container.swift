import CFFmpeg
import Core
import Glibc
import Posix

/// A file opened by libavformat, with the one demuxer that its format calls for.
final class Container {
  private static let bufferBytes: Int32 = 32_768

  let stream: FileStream
  private(set) var context: UnsafeMutablePointer<AVFormatContext>?
  private var input: UnsafeMutablePointer<AVIOContext>?

  init(_ stream: FileStream, format: Format) throws(Failure) {
    av_log_set_level(AV_LOG_QUIET)
    self.stream = stream
    _ = stream.seek(by: 0, from: SEEK_SET)
    input = avio_alloc_context(
      av_malloc(Int(Self.bufferBytes))?.assumingMemoryBound(to: UInt8.self), Self.bufferBytes, 0,
      stream.context,
      { context, buffer, count in
        let got = FileStream.at(context)?.read(into: buffer, count: Int(count)) ?? 0
        return got > 0 ? Int32(got) : tutti_av_end_of_file
      }, nil,
      { context, offset, whence in
        guard let stream = FileStream.at(context) else { return -1 }
        if whence & AVSEEK_SIZE != 0 { return Int64(stream.size) }
        return stream.seek(by: offset, from: whence & ~AVSEEK_FORCE)
      })
    context = avformat_alloc_context()
    context?.pointee.pb = input
    guard input != nil,
      avformat_open_input(&context, nil, av_find_input_format(format.demuxer), nil) >= 0
    else { throw Failure("its headers are damaged or missing") }
    // Raw AAC has no header, so its timestamps need a look at the audio.
    if format == .aac { avformat_find_stream_info(context, nil) }
  }

  deinit {
    avformat_close_input(&context)
    av_free(input?.pointee.buffer)
    avio_context_free(&input)
  }

  var streams: [UnsafeMutablePointer<AVStream>] {
    guard let context = context?.pointee else { return [] }
    return UnsafeBufferPointer(start: context.streams, count: Int(context.nb_streams))
      .compactMap(\.self)
  }

  var audio: UnsafeMutablePointer<AVStream>? {
    streams.first { $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_AUDIO }
  }

  /// Whether the file is a video. Covers and chapters' pictures are video streams too, and so is a
  /// cover that was re-encoded, but those do not count.
  var isVideo: Bool {
    guard !["M4A ", "M4B "].contains(tag("major_brand")) else { return false }
    return streams.map(\.pointee).contains {
      $0.codecpar.pointee.codec_type == AVMEDIA_TYPE_VIDEO && $0.nb_frames != 1
        && $0.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
    }
  }

  var chapters: [(title: String, start: MediaTime)] {
    guard let context = context?.pointee else { return [] }
    return UnsafeBufferPointer(start: context.chapters, count: Int(context.nb_chapters))
      .compactMap(\.?.pointee).map { chapter in
        let start = av_rescale_q(chapter.start, chapter.time_base, AVRational(num: 1, den: 1000))
        return (
          Self.value("title", in: chapter.metadata) ?? "", MediaTime(value: start, timescale: 1000)
        )
      }
  }

  /// The front cover, or else the first picture.
  var cover: [UInt8]? {
    let pictures = streams.map(\.pointee).filter {
      $0.disposition & AV_DISPOSITION_ATTACHED_PIC != 0 && $0.attached_pic.size > 0
    }
    let front = pictures.first { Self.value("comment", in: $0.metadata) == "Cover (front)" }
    return ((front ?? pictures.first)?.attached_pic).map {
      Array(UnsafeBufferPointer(start: $0.data, count: Int($0.size)))
    }
  }

  func tag(_ name: String) -> String? {
    Self.value(name, in: context?.pointee.metadata) ?? Self.value(name, in: audio?.pointee.metadata)
  }

  private static func value(_ name: String, in dictionary: OpaquePointer?) -> String? {
    av_dict_get(dictionary, name, nil, 0).map { Path(cString: $0.pointee.value).text }
  }
}

extension Format {
  fileprivate var demuxer: String {
    switch self {
    case .mp3: "mp3"
    case .flac: "flac"
    case .vorbis, .opus, .oggFLAC: "ogg"
    case .mp4: "mov"
    case .wav: "wav"
    case .aiff: "aiff"
    case .aac: "aac"
    }
  }
}
