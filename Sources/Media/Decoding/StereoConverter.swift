import CFFmpeg
import Posix

/// Converts any sample format and channel layout to interleaved stereo floats, and buffers them
/// until they are taken. It resamples only a file whose rate changes part-way.
final class StereoConverter {
  private let outputRate: Int
  private var handle: OpaquePointer?
  private var input: (format: AVSampleFormat, channels: Int32, rate: Int32)?
  private var samples: ArraySlice<Float> = []

  init(outputRate: Int) {
    self.outputRate = outputRate
  }

  deinit { swr_free(&handle) }

  var isEmpty: Bool { samples.isEmpty }

  func reset() {
    samples = []
    input = nil
  }

  func take(frames: Int) -> [Float] {
    defer { samples = samples.dropFirst(2 * frames) }
    return Array(samples.prefix(2 * frames))
  }

  func add(_ frame: UnsafeMutablePointer<AVFrame>) throws(Failure) {
    try add(
      frame.pointee.extended_data, frames: frame.pointee.nb_samples,
      format: AVSampleFormat(frame.pointee.format), layout: frame.pointee.ch_layout,
      rate: frame.pointee.sample_rate)
  }

  /// Adds planar audio: one plane of floats for each channel, in WAVE's order.
  func add(planes: [UnsafeMutablePointer<Float>?], frames: Int, rate: Int) throws(Failure) {
    var layout = AVChannelLayout()
    av_channel_layout_default(&layout, Int32(planes.count))
    // The default for three is 2.1, and for four has a centre: neither is what Vorbis means.
    if let mask = [3: 0x7, 4: 0x33][planes.count] {
      av_channel_layout_from_mask(&layout, UInt64(mask))
    }
    try add(
      planes, frames: Int32(frames), format: AV_SAMPLE_FMT_FLTP, layout: layout,
      rate: Int32(clamping: rate))
  }

  func add(stereo: [Float], rate: Int) throws(Failure) {
    var layout = AVChannelLayout()
    av_channel_layout_default(&layout, 2)
    let copy = UnsafeMutableBufferPointer<Float>.allocate(capacity: stereo.count)
    defer { copy.deallocate() }
    _ = copy.initialize(from: stereo)
    try add(
      [copy.baseAddress], frames: Int32(stereo.count / 2), format: AV_SAMPLE_FMT_FLT,
      layout: layout, rate: Int32(clamping: rate))
  }

  private func add(
    _ planes: UnsafeRawPointer?, frames: Int32, format: AVSampleFormat,
    layout: AVChannelLayout, rate: Int32
  ) throws(Failure) {
    if input.map({ $0 != (format, layout.nb_channels, rate) }) ?? true {
      try configure(format: format, layout: layout, rate: rate)
    }
    let room = max(swr_get_out_samples(handle, frames), 1)
    let converted = [Float](unsafeUninitializedCapacity: 2 * Int(room)) { buffer, count in
      var output = UnsafeMutableRawPointer(buffer.baseAddress)?.assumingMemoryBound(to: UInt8.self)
      let input = UnsafeMutableRawPointer(mutating: planes)?.assumingMemoryBound(
        to: UnsafePointer<UInt8>?.self)
      count = 2 * Int(max(swr_convert(handle, &output, room, input, frames), 0))
    }
    samples = (samples.isEmpty ? converted : Array(samples) + converted)[...]
  }

  private func configure(format: AVSampleFormat, layout: AVChannelLayout, rate: Int32)
    throws(Failure)
  {
    let channels = Int(layout.nb_channels)
    guard (1...64).contains(channels), Decoders.sampleRates.contains(Int(rate)) else {
      throw Failure("\(channels) channels at \(rate) Hz cannot be played")
    }
    var layout = layout
    var stereo = AVChannelLayout()
    av_channel_layout_default(&stereo, 2)
    if layout.order != AV_CHANNEL_ORDER_NATIVE {
      av_channel_layout_default(&layout, Int32(channels))
    }
    swr_free(&handle)
    swr_alloc_set_opts2(
      &handle, &stereo, AV_SAMPLE_FMT_FLT, Int32(clamping: outputRate), &layout, format, rate, 0,
      nil)
    guard let handle else { throw Failure("its sample format cannot be played") }
    // Scales a downmix so that it cannot clip.
    av_opt_set_double(UnsafeMutableRawPointer(handle), "rematrix_maxval", 1, 0)
    // The library would lower mono by 3 dB, and has no mix for channels of unknown position.
    if channels == 1 || swr_init(handle) < 0 {
      swr_close(handle)
      let share = 1 / Double((channels + 1) / 2)
      let matrix = (0..<2).flatMap { side in
        (0..<channels).map { channels == 1 || $0 % 2 == side ? share : 0 }
      }
      guard swr_set_matrix(handle, matrix, Int32(channels)) >= 0, swr_init(handle) >= 0 else {
        throw Failure("its \(channels) channels cannot be mixed to stereo")
      }
    }
    input = (format, layout.nb_channels, rate)
  }
}
