import CFFmpeg
import Core
package import Posix

/// Decodes an endless stream, such as a DJ's source or a station, in a helper process of its own.
package enum StreamDecoder {
  package enum Event {
    /// Interleaved stereo.
    case samples([Float], rate: Int)
    /// From the stream's own tags.
    case title(artist: String?, title: String)
  }

  /// The first value in each of the helper's messages.
  private enum Message: Int {
    case needsBytes, samples, title, ended, failed
  }

  /// A stream that gives no sound for this long is noise. A tag's picture may be nearly as large.
  private static let maxBytesWithoutSound = 2 << 20
  private static let maxSilentSeconds = 10

  /// Blocks until the stream ends or `receive` returns false. `read` blocks too, and gives nothing only
  /// at the stream's end.
  package static func run(
    read: () throws(Failure) -> [UInt8], receive: (Event) throws(Failure) -> Bool
  ) throws(Failure) {
    let crashed = Failure("it crashed its decoder")
    let process = try ChildProcess(arguments: [HelperService.command, "0"])
    try? process.channel.send(Array(IPCMessage(packing: HelperRequest.stream.rawValue).bytes))
    var bytesWithoutSound = 0
    while true {
      guard let bytes = try? process.channel.receive(withinSeconds: maxSilentSeconds) else {
        throw crashed
      }
      var message = IPCMessage(bytes)
      switch Message(rawValue: try message.take()) {
      case .needsBytes:
        guard bytesWithoutSound < maxBytesWithoutSound else { throw Failure("it holds no sound") }
        let fresh = try read()
        bytesWithoutSound += fresh.count
        try? process.channel.send(fresh)
      case .samples:
        bytesWithoutSound = 0
        let rate = try Int(from: &message)
        guard Decoders.sampleRates.contains(rate) else { throw crashed }
        guard try receive(.samples(RawArray(from: &message).elements, rate: rate)) else { return }
      case .title:
        guard try receive(.title(artist: message.take(), title: message.take())) else { return }
      case .ended: return
      case .failed: throw try Failure(from: &message)
      case nil: throw crashed
      }
    }
  }

  /// The helper's side. It ends the process when the server stops listening.
  static func serve(on channel: Channel, watchdogSeconds: UInt32) -> Never {
    func send(_ kind: Message, _ values: any Packable...) {
      var message = IPCMessage(packing: kind.rawValue)
      for value in values { message.add(value) }
      // Waiting for the server is no hang.
      ChildProcess.endSelf(afterSeconds: 0)
      if (try? channel.send(Array(message.bytes))) == nil { Process.exit(0) }
      if kind != .needsBytes { ChildProcess.endSelf(afterSeconds: watchdogSeconds) }
    }
    let input = StreamInput {
      send(.needsBytes)
      defer { ChildProcess.endSelf(afterSeconds: watchdogSeconds) }
      return (try? channel.receive(withinSeconds: nil)) ?? []
    }
    do throws(Failure) {
      while let container = try input.openContainer() {
        if let title = container.tag("title") { send(.title, container.tag("artist"), title) }
        let reader = try FrameReader(container)
        var converter: (rate: Int, stereo: StereoConverter)?
        while let frame = try reader.next() {
          let rate = Int(frame.pointee.sample_rate)
          if converter?.rate != rate { converter = (rate, StereoConverter(outputRate: rate)) }
          try converter?.stereo.add(frame)
          send(.samples, rate, RawArray(converter?.stereo.take(frames: 1 << 20) ?? []))
        }
      }
      send(.ended)
    } catch {
      send(.failed, error)
    }
    Process.exit(0)
  }
}
