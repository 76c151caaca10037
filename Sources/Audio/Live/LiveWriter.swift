package import Core
import Media
package import Posix

/// Brings a live source's sound to the stream's rate and the server's clock, and adds it to a buffer.
/// One thread uses it.
package final class LiveWriter {
  package let buffer: LiveBuffer
  private var control: DriftControl
  private var resampler: VariableResampler?

  package init(to buffer: LiveBuffer, delivery: Delivery) {
    self.buffer = buffer
    control = DriftControl(delivery)
  }

  /// Call this when the source has connected again.
  package func restart() { control.restart() }

  /// `samples` is interleaved stereo. Returns how long to wait before reading more of the source.
  package func write(_ samples: [Float], rate: Int, now: ServerInstant) throws(Failure) -> TimeSpan
  {
    guard !samples.isEmpty else { return .zero }
    if rate != resampler?.inputRate {
      resampler = try VariableResampler(from: rate, to: StreamGrid.sampleRate)
    }
    // A damaged frame can decode to anything, NaN included.
    let input = samples.map { abs($0) < 1e3 ? $0 : 0 }
    let output = resampler?.convert(input, correction: control.correction) ?? []
    let seconds = Double(output.count / StreamGrid.channels) / Double(StreamGrid.sampleRate)
    let wait = control.wrote(seconds: seconds, now: now)
    buffer.append(output[...], burst: TimeSpan(seconds: control.burst) ?? .zero)
    return TimeSpan(seconds: wait) ?? .zero
  }
}
