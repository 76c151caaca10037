import Core
import Glibc
package import Posix

/// The server's handle on a helper: a child process that parses files, and so contains their
/// crashes. The process starts when it is needed, and again after a crash. Calls block.
package final class Helper: Sendable {
  /// The process's scheduling priority.
  package enum Priority: Int32, Sendable {
    // The raw values are nice levels.
    case playback = 0
    case scanning = 10
    case analysis = 19
  }

  /// A failed call, and whether it is worth trying again in a new process.
  struct CallFailure: Error {
    let failure: Failure
    let isRetryable: Bool
  }

  /// The mutable state, which one lock guards.
  private struct State {
    var process: ChildProcess?
    /// Counts the processes that have ended. Open decoders end with their process.
    var generation = 0
    var wasUsed = false
    var timeouts: [Path: Int] = [:]
  }

  /// A file is blamed only after this many time-outs, as a stalled drive is not its fault.
  private static let timeoutsForBlame = 3
  private static let maxTimeoutsKept = 1024

  private let state = Lock(State())
  private let priority: Priority

  package init(_ priority: Priority) {
    self.priority = priority
  }

  /// How long the process may be silent. A room has 6 s buffered. The other priorities allow for a
  /// disk that must spin up.
  private var timeoutSeconds: Int { priority == .playback ? 4 : 30 }

  var generation: Int { state.withLock { $0.generation } }

  package func describe(_ path: Path) throws(Failure) -> Description {
    var reply = try retryingAfterCrash { () throws(CallFailure) in try ask(.describe, path) }
    return try reply.take()
  }

  package func analyse(_ path: Path) throws(Failure) -> (analysis: Analysis, waveform: [UInt8]) {
    try analyse(path, range: .whole, index: SeekIndex())
  }

  /// `index` is that of the whole file, or empty.
  package func analyse(_ path: Path, range: TimeRange, index: SeekIndex) throws(Failure) -> (
    analysis: Analysis, waveform: [UInt8]
  ) {
    var reply = try retryingAfterCrash { () throws(CallFailure) in
      try ask(.analyse, path, range, index)
    }
    return (try reply.take(), try RawArray(from: &reply).elements)
  }

  package func picture(from path: Path, chapter: Int?, as shape: PictureShape) throws(Failure)
    -> [UInt8]
  {
    var reply = try retryingAfterCrash { () throws(CallFailure) in
      try ask(.picture, path, chapter, shape)
    }
    return try RawArray(from: &reply).elements
  }

  package func lyrics(in path: Path) throws(Failure) -> [String] {
    var reply = try retryingAfterCrash { () throws(CallFailure) in try ask(.lyrics, path) }
    // They come as bytes, since unpacking a `String` cuts it to one short line.
    return try [Path](from: &reply).map { String(decoding: $0.bytes, as: UTF8.self) }
  }

  package func open(_ path: Path) throws(Failure) -> any Decoder {
    try RemoteDecoder(path, in: self)
  }

  /// Ends the process to free its memory, if nothing was asked since the last call. This never
  /// blocks.
  package func stopIfIdle() {
    state.withLockIfAvailable { state in
      let wasUsed = state.wasUsed
      state.wasUsed = false
      guard !wasUsed, state.process != nil else { return }
      state.process = nil
      state.generation += 1
    }
  }

  /// Runs `work`, and again if the process died. A process can be ended from outside, so a file is
  /// blamed only for two crashes in a row.
  func retryingAfterCrash<Value>(_ work: () throws(CallFailure) -> Value) throws(Failure) -> Value {
    do {
      return try work()
    } catch {
      guard error.isRetryable else { throw error.failure }
    }
    do {
      return try work()
    } catch {
      throw error.failure
    }
  }

  func ask(_ kind: HelperRequest, _ arguments: any Packable...) throws(CallFailure) -> IPCMessage {
    var request = IPCMessage(packing: kind.rawValue)
    for argument in arguments { request.add(argument) }
    let message = Array(request.bytes)
    let path = arguments.first as? Path
    return try state.withLock { state throws(CallFailure) in
      let process = try start(&state)
      do throws(Channel.Interruption) {
        try process.channel.send(message)
        while true {
          var reply = IPCMessage(try process.channel.receive(withinSeconds: timeoutSeconds))
          switch (try? Int(from: &reply)).flatMap(ReplyStatus.init) {
          case .done: return Result<IPCMessage, CallFailure>.success(reply)
          case .stillWorking: continue
          case .failed, nil:
            let failure = (try? Failure(from: &reply)) ?? Failure("it crashed its decoder")
            return .failure(CallFailure(failure: failure, isRetryable: false))
          }
        }
      } catch {
        state.process = nil
        state.generation += 1
        guard error == .timedOut else {
          throw CallFailure(failure: Failure("it crashed its decoder"), isRetryable: true)
        }
        process.kill()
        if state.timeouts.count >= Self.maxTimeoutsKept { state.timeouts = [:] }
        if let path { state.timeouts[path, default: 0] += 1 }
        let isBlamed = path.flatMap { state.timeouts[$0] } ?? 0 >= Self.timeoutsForBlame
        let failure = Failure("reading it took too long", code: isBlamed ? nil : ETIMEDOUT)
        throw CallFailure(failure: failure, isRetryable: false)
      }
    }.get()
  }

  private func start(_ state: inout State) throws(CallFailure) -> ChildProcess {
    state.wasUsed = true
    if let process = state.process { return process }
    do {
      let process = try ChildProcess(arguments: [HelperService.command, "\(priority.rawValue)"])
      state.process = process
      return process
    } catch {
      let failure = Failure(
        "no process could be started to read it (\(error.reason))", code: error.code)
      throw CallFailure(failure: failure, isRetryable: false)
    }
  }
}
