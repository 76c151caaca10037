import CSoxr
import Core
import Posix

/// Brings interleaved stereo to the stream's rate. At normal speed, output frame `n` is the input at
/// `n / 48000` s: soxr takes out its own delay.
final class Resampler {
  let inputRate: Int
  let speed: Rate
  /// Nil at normal speed.
  private let stretcher: Stretcher?
  /// Nil when the input is at the stream's rate already.
  private let handle: soxr_t?
  private var framesIn = 0
  private var framesOut = 0

  init(inputRate: Int, speed: Rate) throws(Failure) {
    self.inputRate = inputRate
    self.speed = speed
    stretcher = speed == .normal ? nil : try Stretcher(speed: speed)
    guard inputRate != StreamGrid.sampleRate else {
      handle = nil
      return
    }
    handle = soxr_create(
      Double(inputRate), Double(StreamGrid.sampleRate), UInt32(StreamGrid.channels), nil, nil, nil,
      nil)
    guard handle != nil else { throw Failure("its rate of \(inputRate) Hz cannot be converted") }
  }

  deinit { soxr_delete(handle) }

  /// How many frames all the input so far comes to.
  var framesOwed: Int { framesAtStreamRate * 1000 / Int(speed.thousandths) }

  /// How long all the input so far is heard for.
  var span: TimeSpan {
    let length =
      MediaTime(value: Int64(framesIn), timescale: Int32(clamping: inputRate)).span ?? .zero
    return speed == .normal ? length : StreamGrid.span(ofFrames: framesOwed)
  }

  /// How many frames the filter still holds.
  var framesHeld: Int { handle == nil ? 0 : max(framesAtStreamRate - framesOut, 0) }

  private var framesAtStreamRate: Int {
    (framesIn * StreamGrid.sampleRate + inputRate / 2) / inputRate
  }

  func convert(_ input: [Float]) -> [Float] {
    framesIn += input.count / StreamGrid.channels
    return stretched(handle == nil ? input : process(input))
  }

  /// The samples that the filter still holds. Nothing may be converted afterwards.
  func drain() -> [Float] {
    stretched(handle == nil ? [] : process(nil)) + (stretcher?.drain(total: framesOwed) ?? [])
  }

  private func stretched(_ samples: [Float]) -> [Float] {
    stretcher?.stretch(samples, limit: framesOwed) ?? samples
  }

  private func process(_ input: [Float]?) -> [Float] {
    let room = framesHeld
    var output = [Float](repeating: 0, count: room * StreamGrid.channels)
    var made = 0
    soxr_process(
      handle, input, (input?.count ?? 0) / StreamGrid.channels, nil, &output, room, &made)
    // At the end, silence makes up any shortfall, so that the timeline stays exact.
    if input != nil { output.removeLast((room - made) * StreamGrid.channels) }
    framesOut += output.count / StreamGrid.channels
    return output
  }
}
