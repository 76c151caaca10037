import CFFmpeg
import Core
import Glibc
import Posix

/// A file or a stream opened by libavformat, with the one demuxer that its format calls for.
final class Container {
  private static let bufferBytes: Int32 = 32_768
  /// Slides and covers change less often than this, and films more often.
  private static let maxSlidesPerSecond = 2.0
  private static let sampledSeconds = 10.0
  private static let maxSampledPackets = 10_000

  /// What the callbacks read from, which must live as long as the container.
  private let source: AnyObject
  private(set) var context: UnsafeMutablePointer<AVFormatContext>?
  private var input: UnsafeMutablePointer<AVIOContext>?

  convenience init(_ stream: FileStream, format: Format) throws(Failure) {
    _ = stream.seek(by: 0, from: SEEK_SET)
    try self.init(
      source: stream, demuxer: format.demuxer,
      read: { context, buffer, count in
        let got = FileStream.at(context)?.read(into: buffer, count: Int(count)) ?? 0
        return got > 0 ? Int32(got) : tutti_av_end_of_file
      },
      seek: { context, offset, whence in
        guard let stream = FileStream.at(context) else { return -1 }
        if whence & AVSEEK_SIZE != 0 { return Int64(stream.size) }
        return stream.seek(by: offset, from: whence & ~AVSEEK_FORCE)
      })
    // FFmpeg works out these formats' timestamps and lengths only from a look at the audio.
    if format.isRawStream || [.caf, .wave64, .au, .dsf, .dsdiff].contains(format) {
      avformat_find_stream_info(context, nil)
    }
  }

  /// The callbacks get `source` as their first argument.
  init(
    source: AnyObject, demuxer: String,
    read:
      @escaping @convention(c) (UnsafeMutableRawPointer?, UnsafeMutablePointer<UInt8>?, Int32) ->
      Int32,
    seek: (@convention(c) (UnsafeMutableRawPointer?, Int64, Int32) -> Int64)?
  ) throws(Failure) {
    av_log_set_level(AV_LOG_QUIET)
    self.source = source
    input = avio_alloc_context(
      av_malloc(Int(Self.bufferBytes))?.assumingMemoryBound(to: UInt8.self), Self.bufferBytes, 0,
      Unmanaged.passUnretained(source).toOpaque(), read, nil, seek)
    context = avformat_alloc_context()
    context?.pointee.pb = input
    guard input != nil, avformat_open_input(&context, nil, av_find_input_format(demuxer), nil) >= 0
    else { throw Failure("its headers are damaged or missing") }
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

  /// Of several audio streams, the one that is marked as the default.
  var audio: UnsafeMutablePointer<AVStream>? {
    let all = streams.filter { $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_AUDIO }
    return all.first { $0.pointee.disposition & AV_DISPOSITION_DEFAULT != 0 } ?? all.first
  }

  /// Whether the file has moving pictures. Covers and slides are video streams too, and headers often
  /// give them a film's frame rate, so this counts the pictures of the first seconds.
  func isFilm() -> Bool {
    let videos = streams.filter {
      $0.pointee.codecpar.pointee.codec_type == AVMEDIA_TYPE_VIDEO
        && $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0
    }.map(\.pointee.index)
    guard !videos.isEmpty, !["M4A ", "M4B "].contains(tag("major_brand")), let audio else {
      return false
    }
    var packet = av_packet_alloc()
    defer { av_packet_free(&packet) }
    var pictures = 0.0
    var firstTime: Int64?
    var seconds = 0.0
    for _ in 0..<Self.maxSampledPackets {
      guard seconds < Self.sampledSeconds, let packet, av_read_frame(context, packet) >= 0 else {
        break
      }
      defer { av_packet_unref(packet) }
      if videos.contains(packet.pointee.stream_index) { pictures += 1 }
      if pictures > 1 + Self.maxSlidesPerSecond * Self.sampledSeconds { return true }
      let time = packet.pointee.pts
      guard packet.pointee.stream_index == audio.pointee.index, time != tutti_av_no_time else {
        continue
      }
      firstTime = firstTime ?? time
      seconds = Double(time &- (firstTime ?? time)) * av_q2d(audio.pointee.time_base)
    }
    return pictures > 1 + Self.maxSlidesPerSecond * max(seconds, 0)
  }

  /// The file's tags, then those of its audio stream.
  var tags: [(name: String, value: String)] {
    [context?.pointee.metadata, audio?.pointee.metadata].flatMap { dictionary in
      sequence(state: UnsafeMutablePointer<AVDictionaryEntry>?.none) { entry in
        entry = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX)
        return entry.map { (String(cString: $0.pointee.key), Path(cString: $0.pointee.value).text) }
      }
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
    case .mp3, .flac, .wav, .aiff, .aac, .asf, .matroska, .tak, .dsf, .caf, .au, .ac3, .eac3, .dts,
      .amr:
      "\(self)"
    case .vorbis, .opus, .oggFLAC, .speex: "ogg"
    case .mp4: "mov"
    case .wavPack: "wv"
    case .monkeysAudio: "ape"
    case .musepack7: "mpc"
    case .musepack8: "mpc8"
    case .trueAudio: "tta"
    case .shorten: "shn"
    case .dsdiff: "iff"
    case .wave64: "w64"
    }
  }
}
