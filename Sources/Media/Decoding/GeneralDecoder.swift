import CFFmpeg
import Posix

/// FLAC, MP4, WAV, AIFF, raw AAC and any Ogg that the others refuse, through FFmpeg's libraries.
final class GeneralDecoder: Decoder {
  /// AAC's frames overlap and its high band has a memory, so a seek starts this far back.
  private static let preRoll = 16_384
  /// The end that a header gives is trusted if it is within this many frames of the last packet.
  private static let maxPadding = 8192

  let sampleRate: Int
  private let format: Format
  private let converter: StereoConverter
  private var reader: FrameReader
  /// The timestamp of the first frame that is heard.
  private let origin: Int64
  /// Where the encoder's padding starts.
  private var end = Int.max
  /// The frame that `converter` gives next.
  private var position = 0

  init(_ stream: FileStream, format: Format) throws(Failure) {
    self.format = format
    reader = try FrameReader(Container(stream, format: format))
    // Headers understate the rate of HE-AAC.
    guard let first = try reader.next() else { throw Failure("it holds no audio") }
    sampleRate = Int(first.pointee.sample_rate)
    origin = first.pointee.pts == tutti_av_no_time ? 0 : first.pointee.pts
    converter = StereoConverter(outputRate: sampleRate)
    try converter.add(first)
    end = paddingStart ?? .max
  }

  func claimedFrames() -> Int? { end < .max ? end : streamFrames }

  func seek(toFrame target: Int) throws(Failure) {
    let isNear = (position...position + 2 * Self.preRoll).contains(target)
    if !isNear {
      // A container may land late, or nowhere near the end of a file. Then try from further back.
      var lead = Self.preRoll
      while lead < target, try !land(before: target - lead, notAfter: target - Self.preRoll / 2) {
        lead = lead < target / 4 ? lead * 4 : target
      }
      if lead >= target {
        // Only a fresh start trims the encoder's delay the same way in every version of FFmpeg.
        reader = try FrameReader(Container(reader.container.stream, format: format))
        converter.reset()
        position = 0
      }
    }
    while position < target, try !read(frames: min(target - position, 1 << 16)).isEmpty {}
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    guard position < end else { return [] }
    while converter.isEmpty, let frame = try reader.next() { try converter.add(frame) }
    let samples = converter.take(frames: min(frames, end - position))
    position += samples.count / 2
    return samples
  }

  /// Seeks the container to about `frame`. Returns whether it landed no later than `latest`.
  private func land(before frame: Int, notAfter latest: Int) throws(Failure) -> Bool {
    let ticks = av_rescale_q(Int64(frame), frameTime, reader.audio.pointee.time_base)
    guard reader.seek(to: origin &+ ticks), let first = try? reader.next(),
      first.pointee.pts != tutti_av_no_time
    else { return false }
    converter.reset()
    try converter.add(first)
    position = max(frames(in: first.pointee.pts &- origin), 0)
    return position <= latest
  }

  private var frameTime: AVRational { AVRational(num: 1, den: Int32(sampleRate)) }

  private func frames(in ticks: Int64) -> Int {
    let count = av_rescale_q(ticks, reader.audio.pointee.time_base, frameTime)
    return Int(min(max(count, -1), 1 << 48))
  }

  private var streamFrames: Int? {
    let count = frames(in: reader.audio.pointee.duration)
    return count > 0 ? count : nil
  }

  /// The frame at which AAC's padding starts, as AAC ends on a whole packet. iTunes notes the true
  /// length in a tag, and other encoders in an edit list.
  private var paddingStart: Int? {
    guard format == .mp4, reader.audio.pointee.codecpar.pointee.codec_id == AV_CODEC_ID_AAC,
      let last = avformat_index_get_entry(
        reader.audio, avformat_index_get_entries_count(reader.audio) - 1)
    else { return nil }
    let lastPacket = frames(in: last.pointee.timestamp &- origin)
    let noted = reader.container.tag("iTunSMPB")?.split(separator: " ").dropFirst(3).first
    return [noted.flatMap { UInt32($0, radix: 16) }.map(Int.init), streamFrames].compactMap(\.self)
      .first { $0 > 0 && abs($0 - lastPacket) < Self.maxPadding }
  }
}
