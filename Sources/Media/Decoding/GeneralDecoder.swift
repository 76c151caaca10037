import CFFmpeg
import Posix

/// Every format that has no decoder of its own, and any Ogg that the others refuse, through FFmpeg's libraries.
final class GeneralDecoder: Decoder {
  /// AAC's frames overlap and its high band has a memory, so a seek starts this far back.
  private static let preRoll = 16_384
  /// The end that a header gives is trusted if it is within this many frames of the last packet.
  private static let maxPadding = 8192
  private static let secondsPerLandmark = 5

  let sampleRate: Int
  private let stream: FileStream
  private let format: Format
  private let converter: StereoConverter
  private var reader: FrameReader
  /// The timestamp of the first frame that is heard.
  private let origin: Int64
  /// Where the encoder's padding starts.
  private var end = Int.max
  /// The frame that `converter` gives next.
  private var position = 0
  /// The exact frames at some timestamps. Matroska and ASF count in milliseconds, and for AC-3 and DTS
  /// FFmpeg adds up rounded lengths. A straight read from the start notes the landmarks.
  private var landmarks: [SeekIndex.Landmark]
  private let hasIndex: Bool
  private var notesLandmarks = false

  init(_ stream: FileStream, format: Format, index: SeekIndex = SeekIndex()) throws(Failure) {
    self.stream = stream
    self.format = format
    landmarks = index.landmarks
    hasIndex = !landmarks.isEmpty
    reader = try FrameReader(Container(stream, format: format))
    // Headers understate the rate of HE-AAC.
    guard let first = try reader.next() else { throw Failure("it holds no audio") }
    sampleRate = Int(first.pointee.sample_rate)
    origin = first.pointee.pts == tutti_av_no_time ? 0 : first.pointee.pts
    converter = StereoConverter(outputRate: sampleRate)
    try converter.add(first)
    end = paddingStart ?? .max
    notesLandmarks = !hasIndex && hasCoarseTimestamps
  }

  var index: SeekIndex { SeekIndex(landmarks: landmarks) }

  func claimedFrames() -> Int? { end < .max ? end : streamFrames ?? containerFrames }

  func seek(toFrame target: Int) throws(Failure) {
    // Shorten can only be read from its start.
    let reach = format == .shorten ? 1 << 48 : 2 * Self.preRoll
    if !(position...position + reach).contains(target), try !land(near: target) {
      // Only a fresh start trims the encoder's delay the same way in every version of FFmpeg.
      reader = try FrameReader(Container(stream, format: format))
      converter.reset()
      position = 0
    }
    while position < target, try !read(frames: min(target - position, 1 << 16)).isEmpty {}
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    guard position < end else { return [] }
    while converter.isEmpty, let frame = try reader.next() {
      if notesLandmarks { noteLandmark(at: frame.pointee.pts) }
      try converter.add(frame)
    }
    let samples = converter.take(frames: min(frames, end - position))
    position += samples.count / 2
    return samples
  }

  private func noteLandmark(at timestamp: Int64) {
    let next = (landmarks.last?.frame ?? 0) + Self.secondsPerLandmark * sampleRate
    guard position >= next, timestamp != tutti_av_no_time else { return }
    landmarks.append(SeekIndex.Landmark(frame: position, place: Int(timestamp)))
  }

  /// Goes to a frame not far before `target`. Returns false if only the start will do.
  private func land(near target: Int) throws(Failure) -> Bool {
    guard format != .shorten else { return false }
    // Reading on from a landmark or from the start is exact, but may take long while they are few.
    let reach = hasIndex ? .max : 2 * Self.secondsPerLandmark * sampleRate
    let landmark = landmarks.last { $0.frame <= target && target - $0.frame < reach }
    if hasCoarseTimestamps, landmark == nil, target < reach { return false }
    notesLandmarks = false
    let goal = landmark?.frame ?? target
    // A container may land late, or nowhere near the end of a file. Then try from further back.
    var lead = Self.preRoll
    while lead < goal, try !land(before: goal - lead, notAfter: goal - Self.preRoll / 2) {
      lead = lead < goal / 4 ? lead * 4 : goal
    }
    guard lead < goal else { return false }
    if let landmark { try advance(to: landmark) }
    return position <= target
  }

  private func advance(to landmark: SeekIndex.Landmark) throws(Failure) {
    converter.reset()
    position = landmark.frame
    while let frame = try reader.next() {
      guard frame.pointee.pts >= landmark.place else { continue }
      position += max(frames(in: frame.pointee.pts &- Int64(landmark.place)), 0)
      return try converter.add(frame)
    }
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

  private var hasCoarseTimestamps: Bool { [.matroska, .asf, .ac3, .eac3, .dts].contains(format) }

  private func frames(in ticks: Int64) -> Int {
    let count = av_rescale_q(ticks, reader.audio.pointee.time_base, frameTime)
    return Int(min(max(count, -1), 1 << 48))
  }

  private var streamFrames: Int? {
    let count = frames(in: reader.audio.pointee.duration)
    return count > 0 ? count : nil
  }

  private var containerFrames: Int? {
    let microseconds = reader.container.context?.pointee.duration ?? 0
    let count = av_rescale_q(max(microseconds, 0), AVRational(num: 1, den: AV_TIME_BASE), frameTime)
    return count > 0 ? Int(min(count, 1 << 48)) : nil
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
