import CSoxr
package import Core
package import Posix

/// Brings a live source's sound to the stream's rate and the server's clock, and adds it to a buffer.
/// One thread uses it.
package final class LiveWriter {
  package let buffer: LiveBuffer
  private var control: DriftControl
  private var resampler: soxr_t?
  private var inputRate = 0
  private var correction = 0.0

  package init(to buffer: LiveBuffer, delivery: Delivery) {
    self.buffer = buffer
    control = DriftControl(delivery)
  }

  deinit { soxr_delete(resampler) }

  /// Call this when the source has connected again.
  package func restart() { control.restart() }

  /// `samples` is interleaved stereo. Returns how long to wait before reading more of the source.
  package func write(_ samples: [Float], rate: Int, now: ServerInstant) throws(Failure) -> TimeSpan
  {
    if rate != inputRate { try makeResampler(rate: rate) }
    let ratio = Double(rate) / Double(StreamGrid.sampleRate)
    if control.correction != correction {
      correction = control.correction
      soxr_set_io_ratio(resampler, ratio * (1 + correction), 0)
    }
    // A NaN would never leave the resampler.
    let input = samples.map { abs($0) < 1e3 ? $0 : 0 }
    let capacity = Int(Double(input.count / 2) / ratio * 1.01) + 2048
    var output = [Float](repeating: 0, count: 2 * capacity)
    var made = 0
    soxr_process(resampler, input, input.count / 2, nil, &output, capacity, &made)
    let wait = control.wrote(seconds: Double(made) / Double(StreamGrid.sampleRate), now: now)
    buffer.append(output.prefix(2 * made), burst: TimeSpan(seconds: control.burst) ?? .zero)
    return TimeSpan(seconds: wait) ?? .zero
  }

  private func makeResampler(rate: Int) throws(Failure) {
    soxr_delete(resampler)
    let ratio = Double(rate) / Double(StreamGrid.sampleRate)
    var quality = soxr_quality_spec(UInt(SOXR_HQ), UInt(SOXR_VR))
    // At a variable rate, these two give the highest ratio that will be set.
    resampler = soxr_create(ratio * 1.01, 1, UInt32(StreamGrid.channels), nil, nil, &quality, nil)
    guard resampler != nil else { throw Failure("its rate of \(rate) Hz cannot be converted") }
    soxr_set_io_ratio(resampler, ratio * (1 + correction), 0)
    inputRate = rate
  }
}
