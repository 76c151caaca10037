import CFFmpeg
import Core

/// Brings a room's packets to another rate, one whole packet for each. It uses libswresample, as soxr
/// holds back a varying number of frames.
final class PacketResampler {
  private static let filterTaps: Int64 = 64

  private let framesPerPacket: Int
  private var handle: OpaquePointer?
  private var converted: [Int16]

  /// The silence that goes first. It stands in for the frames that the filter holds back.
  static func delayFrames(at sampleRate: Int) -> Int { sampleRate / 200 }

  init(to format: SpeakerFormat) {
    framesPerPacket = format.framesPerPacket
    converted = Array(repeating: 0, count: 2 * Self.delayFrames(at: format.sampleRate))
    var stereo = AVChannelLayout()
    av_channel_layout_default(&stereo, 2)
    var sameStereo = stereo
    swr_alloc_set_opts2(
      &handle, &stereo, AV_SAMPLE_FMT_S16, Int32(format.sampleRate), &sameStereo, AV_SAMPLE_FMT_S16,
      Int32(StreamGrid.sampleRate), 0, nil)
    let options = UnsafeMutableRawPointer(handle)
    av_opt_set_int(options, "filter_size", Self.filterTaps, 0)
    av_opt_set_sample_fmt(options, "internal_sample_fmt", AV_SAMPLE_FMT_FLTP, 0)
    if handle != nil, swr_init(handle) < 0 { swr_free(&handle) }
  }

  deinit { swr_free(&handle) }

  /// Both are interleaved stereo.
  func convert(_ samples: [Int16]) -> [Int16] {
    let room = 2 * framesPerPacket
    converted += [Int16](unsafeUninitializedCapacity: 2 * room) { buffer, count in
      guard let handle else { return }
      var output = UnsafeMutableRawPointer(buffer.baseAddress)?.assumingMemoryBound(to: UInt8.self)
      samples.withUnsafeBytes { bytes in
        var input = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
        let frames = swr_convert(handle, &output, Int32(room), &input, Int32(samples.count / 2))
        count = 2 * Int(max(frames, 0))
      }
    }
    let packet = Array(converted.prefix(2 * framesPerPacket))
    converted.removeFirst(packet.count)
    return packet + repeatElement(0, count: 2 * framesPerPacket - packet.count)
  }
}
