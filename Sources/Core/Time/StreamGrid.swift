/// Every room's output is 48 kHz stereo in 20 ms packets, laid on the server's clock: packet `n`
/// is heard from `n * 20 ms` on. Splices fall on packet boundaries.
package enum StreamGrid {
  package static let sampleRate = 48_000
  package static let channels = 2
  package static let framesPerPacket = 960
  package static let packetSpan = TimeSpan.milliseconds(20)

  package static func start(ofPacket index: Int) -> ServerInstant {
    .origin + packetSpan * index
  }

  /// The packet that is being heard at `instant`.
  package static func packet(at instant: ServerInstant) -> Int {
    Int(max(instant.sinceOrigin.nanoseconds, 0) / packetSpan.nanoseconds)
  }

  package static func boundary(atOrBefore instant: ServerInstant) -> ServerInstant {
    start(ofPacket: packet(at: instant))
  }

  package static func boundary(atOrAfter instant: ServerInstant) -> ServerInstant {
    boundary(atOrBefore: instant + packetSpan - TimeSpan(nanoseconds: 1))
  }

  package static func span(ofFrames count: Int) -> TimeSpan {
    TimeSpan(
      nanoseconds: Int64(count).scaled(by: TimeSpan.nanosecondsPerSecond, over: Int64(sampleRate)))
  }
}
