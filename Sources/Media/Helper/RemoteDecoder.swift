import Posix
import Synchronization

/// A decoder in a helper process. If the process ends, because of this file or another, the decoder
/// reopens in the next process where it left off.
final class RemoteDecoder: Decoder {
  private static let lastNumber = Atomic(0)

  private(set) var sampleRate = 0
  private let number = lastNumber.add(1, ordering: .relaxed).newValue
  private let path: Path
  private let helper: Helper
  private var position = 0
  /// The helper's `generation` when this decoder was opened in it.
  private var openedInGeneration: Int?

  init(_ path: Path, in helper: Helper) throws(Failure) {
    self.path = path
    self.helper = helper
    var reply = try helper.retryingAfterCrash { () throws(Helper.CallFailure) in try open() }
    sampleRate = try reply.take()
    guard Decoders.sampleRates.contains(sampleRate) else { throw Failure("it crashed its decoder") }
  }

  deinit {
    if openedInGeneration == helper.generation { _ = try? helper.ask(.close, number) }
  }

  func claimedFrames() -> Int? { nil }

  func seek(toFrame frame: Int) throws(Failure) {
    _ = try ask(.seek, frame)
    position = frame
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    var reply = try ask(.read, frames)
    let samples = try RawArray<Float>(from: &reply).elements
    let count = min(samples.count / 2, frames)
    position += count
    return Array(samples.prefix(2 * count))
  }

  private func ask(_ kind: HelperRequest, _ argument: Int) throws(Failure) -> IPCMessage {
    try helper.retryingAfterCrash { () throws(Helper.CallFailure) in
      if openedInGeneration != helper.generation {
        var reply = try open()
        guard (try? Int(from: &reply)) == sampleRate else {
          let changed = Failure("it changed while it was playing")
          throw Helper.CallFailure(failure: changed, isRetryable: false)
        }
        if kind == .read { _ = try helper.ask(.seek, number, position) }
      }
      return try helper.ask(kind, number, argument)
    }
  }

  private func open() throws(Helper.CallFailure) -> IPCMessage {
    let reply = try helper.ask(.open, number, path)
    openedInGeneration = helper.generation
    return reply
  }
}
