import CFFmpeg
import Posix

/// An endless stream's bytes on their way to a demuxer. It finds their format, and ends at each link of
/// a chained Ogg stream: a link has its own headers and tags, which FFmpeg only partly takes up.
final class StreamInput {
  private static let demuxers = ["mp3", "aac", "ogg", "flac", "matroska", "mpegts", "mov", "wav"]
  private static let maxProbeBytes = 64 * 1024
  private static let oggHeaderBytes = 27

  private let more: () -> [UInt8]
  private var unread: ArraySlice<UInt8> = []
  private var isOgg = false
  private var pageBytesLeft = 0
  private var hasPassedFirstPages = false

  /// `more` blocks, and gives nothing only at the stream's end.
  init(more: @escaping () -> [UInt8]) {
    self.more = more
  }

  /// Opens the stream, or its next link. Nil at the end.
  func openContainer() throws(Failure) -> Container? {
    guard has(1) else { return nil }
    let demuxer = isOgg ? "ogg" : try findDemuxer()
    isOgg = demuxer == "ogg"
    hasPassedFirstPages = false
    return try Container(
      source: self, demuxer: demuxer,
      read: { context, buffer, count in
        let input = context.map { Unmanaged<StreamInput>.fromOpaque($0).takeUnretainedValue() }
        let bytes = input?.take(Int(count)) ?? []
        UnsafeMutableRawBufferPointer(start: buffer, count: bytes.count).copyBytes(from: bytes)
        return bytes.isEmpty ? tutti_av_end_of_file : Int32(bytes.count)
      }, seek: nil)
  }

  private func findDemuxer() throws(Failure) -> String {
    if has(10), var left = Format.id3Length(startingWith: unread) {
      while left > 0, case let skipped = take(left).count, skipped > 0 { left -= skipped }
    }
    while true {
      if let name = probe() { return name }
      guard unread.count < Self.maxProbeBytes, has(unread.count + 1) else {
        throw Failure("it is not MP3, AAC, Ogg or FLAC")
      }
    }
  }

  private func probe() -> String? {
    var padded = Array(unread) + repeatElement(0, count: Int(AVPROBE_PADDING_SIZE))
    var score: Int32 = 0
    let format = padded.withUnsafeMutableBufferPointer { bytes in
      var data = AVProbeData(
        filename: nil, buf: bytes.baseAddress, buf_size: Int32(unread.count), mime_type: nil)
      return av_probe_input_format3(&data, 1, &score)
    }
    // A station's MP3 starts in mid-frame, which scores this at best.
    guard score >= AVPROBE_SCORE_EXTENSION / 2, let format else { return nil }
    let name = String(String(cString: format.pointee.name).prefix { $0 != "," })
    return Self.demuxers.contains(name) ? name : nil
  }

  private func take(_ count: Int) -> ArraySlice<UInt8> {
    guard has(1), !isOgg || pageBytesLeft > 0 || beginPage() else { return [] }
    let bytes = unread.prefix(isOgg ? min(count, pageBytesLeft) : count)
    unread = unread.dropFirst(bytes.count)
    pageBytesLeft -= bytes.count
    return bytes
  }

  /// Returns false if the next page starts another link.
  private func beginPage() -> Bool {
    pageBytesLeft = 1
    guard has(Self.oggHeaderBytes), unread.starts(with: "OggS".utf8) else { return true }
    let header = Array(unread.prefix(Self.oggHeaderBytes))
    let isFirstPage = header[5] & 2 != 0
    if isFirstPage, hasPassedFirstPages {
      pageBytesLeft = 0
      return false
    }
    hasPassedFirstPages = !isFirstPage
    let tableEnd = header.count + Int(header[26])
    _ = has(tableEnd)
    pageBytesLeft = unread.prefix(tableEnd).dropFirst(header.count).reduce(tableEnd) {
      $0 + Int($1)
    }
    return true
  }

  /// Waits for `count` bytes. False if the stream ends first.
  private func has(_ count: Int) -> Bool {
    while unread.count < count {
      let fresh = more()
      guard !fresh.isEmpty else { return false }
      unread = (unread + fresh).map(\.self)[...]
    }
    return true
  }
}
