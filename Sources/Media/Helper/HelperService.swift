import Core
import Posix

/// The main loop of a helper process. It reads the files that might crash a parser, so that the
/// server need not.
package struct HelperService {
  /// The subcommand that starts a helper. The nice level follows it.
  package static let command = "helper"
  private static let memoryBytes = 768 << 20
  /// Longer than the server waits, so this ends only a helper that hangs after the server has gone.
  private static let watchdogSeconds: UInt32 = 90

  private let channel = Channel.toParent()
  private var decoders: [Int: any Decoder] = [:]

  /// Serves requests until the server closes the channel.
  package static func run(niceness: Int32) {
    ChildProcess.confineSelf(memoryBytes: memoryBytes, niceness: niceness)
    var service = HelperService()
    while let request = try? service.channel.receive(withinSeconds: nil) {
      ChildProcess.endSelf(afterSeconds: watchdogSeconds)
      var request = IPCMessage(request)
      var reply = IPCMessage(packing: ReplyStatus.done.rawValue)
      do {
        try service.perform(&request, into: &reply)
      } catch {
        reply = IPCMessage(packing: ReplyStatus.failed.rawValue)
        reply.add(error)
      }
      try? service.channel.send(Array(reply.bytes))
      ChildProcess.endSelf(afterSeconds: 0)
    }
  }

  private mutating func perform(_ request: inout IPCMessage, into reply: inout IPCMessage)
    throws(Failure)
  {
    switch HelperRequest(rawValue: try request.take()) {
    case .describe:
      reply.add(try describe(request.take()))
    case .analyse:
      let (analysis, waveform) = try analyse(
        request.take(), range: request.take(), index: request.take())
      reply.add(analysis, RawArray(waveform))
    case .picture:
      reply.add(
        RawArray(
          try Picture.encoded(from: request.take(), chapter: request.take(), as: request.take()))
      )
    case .lyrics:
      reply.add(try taggedLyrics(in: request.take()).map { Path($0) })
    case .open:
      let number = try Int(from: &request)
      let decoder = try Decoders.open(File(request.take()))
      decoders[number] = decoder
      reply.add(decoder.sampleRate)
    case .seek:
      try decoder(request.take()).seek(toFrame: request.take())
    case .read:
      reply.add(RawArray(try decoder(request.take()).read(frames: request.take())))
    case .close:
      decoders[try request.take()] = nil
    case .stream:
      StreamDecoder.serve(on: channel, watchdogSeconds: Self.watchdogSeconds)
    case nil:
      throw Failure("the helper was asked for something unknown")
    }
  }

  private func decoder(_ number: Int) throws(Failure) -> any Decoder {
    guard let decoder = decoders[number] else { throw Failure("its decoder is not open") }
    return decoder
  }

  /// Analyses a file, sending a heartbeat twice a second. The time limit is on silence, not on the
  /// whole job, so that a long file on a busy machine does not fail.
  private func analyse(_ path: Path, range: TimeRange, index: SeekIndex) throws(Failure) -> (
    Analysis, [UInt8]
  ) {
    var lastHeartbeat = Process.monotonicNanoseconds
    return try Analysis.of(File(path), range: range, index: index) {
      guard Process.monotonicNanoseconds - lastHeartbeat > 500_000_000 else { return }
      lastHeartbeat = Process.monotonicNanoseconds
      ChildProcess.endSelf(afterSeconds: Self.watchdogSeconds)
      let heartbeat = Array(IPCMessage(packing: ReplyStatus.stillWorking.rawValue).bytes)
      if (try? channel.send(heartbeat)) == nil { Process.exit(0) }
    }
  }
}
