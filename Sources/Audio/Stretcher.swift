import CSonic
import Core
import Posix

/// Changes the speed of the stream and keeps its pitch.
final class Stretcher {
  /// Sonic adds and drops whole pitch periods and rounds each time, which over an hour would leave
  /// the sound seconds from the timeline. So an error is steered away over about this many frames.
  private static let steeringFrames = 96_000.0
  private static let maxCorrection = 0.03
  /// About what Sonic holds back: two of its longest periods, at 65 Hz.
  private static let heldFrames = 1480.0

  private let handle: sonicStream
  private let speed: Double
  private var framesIn = 0
  private var framesOut = 0

  init(speed: Rate) throws(Failure) {
    guard let handle = sonicCreateStream(Int32(StreamGrid.sampleRate), Int32(StreamGrid.channels))
    else { throw Failure("out of memory") }
    self.handle = handle
    self.speed = speed.factor
  }

  deinit { sonicDestroyStream(handle) }

  /// The output so far never passes `limit` frames. Any more waits for the next call.
  func stretch(_ input: [Float], limit: Int) -> [Float] {
    let made = Double(framesOut + Int(sonicSamplesAvailable(handle)))
    let excess = made - max(Double(framesIn) - Self.heldFrames, 0) / speed
    let correction = min(
      max(excess / Self.steeringFrames, -Self.maxCorrection), Self.maxCorrection)
    sonicSetSpeed(handle, Float(speed * (1 + correction)))
    // Sonic works in 16 bits, and wraps round at full scale.
    var samples = input.map { min(max($0, -1), 1) }
    sonicWriteFloatToStream(handle, &samples, Int32(samples.count / StreamGrid.channels))
    framesIn += samples.count / StreamGrid.channels
    return read(limit: limit)
  }

  /// Brings the whole output to exactly `total` frames.
  func drain(total: Int) -> [Float] {
    sonicFlushStream(handle)
    let rest = read(limit: total)
    return rest + repeatElement(0, count: max(total - framesOut, 0) * StreamGrid.channels)
  }

  private func read(limit: Int) -> [Float] {
    let count = max(min(Int(sonicSamplesAvailable(handle)), limit - framesOut), 0)
    var output = [Float](repeating: 0, count: count * StreamGrid.channels)
    if count > 0 { sonicReadFloatFromStream(handle, &output, Int32(count)) }
    framesOut += count
    return output
  }
}
