import CSoxr
import Core
import Posix

/// Brings interleaved stereo to the stream's rate. Output frame `n` is the input at `n / 48000` s:
/// soxr takes out its own delay.
final class Resampler {
  let inputRate: Int
  /// Nil when the input is at the stream's rate already.
  private let handle: soxr_t?
  private(set) var framesIn = 0
  private var framesOut = 0

  init(inputRate: Int) throws(Failure) {
    self.inputRate = inputRate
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
  var framesOwed: Int { (framesIn * StreamGrid.sampleRate + inputRate / 2) / inputRate }

  /// How many of those the filter still holds.
  var framesHeld: Int { handle == nil ? 0 : max(framesOwed - framesOut, 0) }

  func convert(_ input: [Float]) -> [Float] {
    framesIn += input.count / StreamGrid.channels
    return handle == nil ? input : process(input)
  }

  /// What the filter still holds. Nothing may be converted afterwards.
  func drain() -> [Float] {
    handle == nil ? [] : process(nil)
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
