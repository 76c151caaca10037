import CFFmpeg
package import Posix

/// Converts interleaved stereo between two rates, at a ratio that can be trimmed as it runs.
package final class VariableResampler {
  /// Twice the library's default, which keeps more of the treble.
  private static let filterSize: Int64 = 64
  /// A correction is given as so many frames in this many.
  private static let correctionFrames: Int32 = 100_000_000

  package let inputRate: Int
  private var handle: OpaquePointer?

  package init(from inputRate: Int, to outputRate: Int) throws(Failure) {
    self.inputRate = inputRate
    var input = AVChannelLayout()
    av_channel_layout_default(&input, 2)
    var output = input
    swr_alloc_set_opts2(
      &handle, &output, AV_SAMPLE_FMT_FLT, Int32(clamping: outputRate), &input, AV_SAMPLE_FMT_FLT,
      Int32(clamping: inputRate), 0, nil)
    let failure = Failure("its rate of \(inputRate) Hz cannot be converted")
    guard let handle else { throw failure }
    let options = UnsafeMutableRawPointer(handle)
    // The filter must run even between equal rates, and at any phase.
    av_opt_set_int(options, "flags", Int64(SWR_FLAG_RESAMPLE), 0)
    av_opt_set_int(options, "exact_rational", 0, 0)
    av_opt_set_int(options, "linear_interp", 1, 0)
    av_opt_set_int(options, "filter_size", Self.filterSize, 0)
    guard swr_init(handle) >= 0 else { throw failure }
  }

  deinit { swr_free(&handle) }

  /// The sound comes out shorter by the share `correction`.
  package func convert(_ samples: [Float], correction: Double) -> [Float] {
    let added = Int32(-correction * Double(Self.correctionFrames))
    swr_set_compensation(handle, added, Self.correctionFrames)
    let frames = Int32(clamping: samples.count / 2)
    let capacity = max(swr_get_out_samples(handle, frames), 1)
    return [Float](unsafeUninitializedCapacity: 2 * Int(capacity)) { buffer, count in
      var output = UnsafeMutableRawPointer(buffer.baseAddress)?.assumingMemoryBound(to: UInt8.self)
      samples.withUnsafeBytes { bytes in
        var input = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
        count = 2 * Int(max(swr_convert(handle, &output, capacity, &input, frames), 0))
      }
    }
  }
}
