import Audio
import Core
import Feeds
import Media
import Posix
import Runtime

/// Plays a station into a buffer, and connects again when it drops. Its calls block.
struct StationReader: Sendable {
  /// A station that has played is tried for this long. One that never has fails at once.
  private static let maxOutage = TimeSpan.seconds(120)
  private static let maxRetrySeconds = 4.0
  /// Each connection may start with a burst, but together they get no further ahead of the clock.
  private static let maxLead = TimeSpan.seconds(25)

  let web: StationWeb
  /// A private station may quote its own address in its titles.
  let secrets: FeedSecrets

  /// Checks that the station gives sound. Returns its name, if it has one.
  func probe() throws(Failure) -> String? {
    let stream = try web.connect()
    var hasSound = false
    try StreamDecoder.run { () throws(Failure) in
      try stream.read().audio
    } receive: { event in
      if case .samples = event { hasSound = true }
      return !hasSound
    }
    guard hasSound else { throw Failure("it holds no sound") }
    return stream.name.map { secrets.hidden(in: $0).plainLine(limit: String.maxNameLength) }
  }

  /// Returns once the buffer has ended.
  func play(into buffer: LiveBuffer, on scheduler: any Scheduler) {
    let writer = LiveWriter(to: buffer, delivery: .station)
    var lastSound: ServerInstant?
    var lead = TimeSpan.zero
    var retrySeconds = 0.25
    while !buffer.hasEnded {
      let began = (instant: scheduler.now, position: buffer.end)
      var failure = Failure("it has stopped sending")
      do {
        let isOver = try playOneConnection(with: writer, on: scheduler)
        if isOver, buffer.end > .zero { return buffer.finish() }
      } catch {
        failure = Failure(error.reason)
      }
      let gained = (buffer.end - began.position).span ?? .zero
      if gained > .zero { lastSound = scheduler.now }
      guard let lastSound, scheduler.now - lastSound < Self.maxOutage else {
        return buffer.finish(with: failure)
      }
      let lasted = scheduler.now - began.instant
      retrySeconds = lasted > .seconds(30) ? 0.25 : min(2 * retrySeconds, Self.maxRetrySeconds)
      try? web.wait(seconds: max(retrySeconds, (lead + gained - lasted - Self.maxLead).seconds))
      lead = max(lead + gained - (scheduler.now - began.instant), .zero)
      writer.restart()
    }
  }

  /// Returns whether the programme is over.
  private func playOneConnection(with writer: LiveWriter, on scheduler: any Scheduler)
    throws(Failure) -> Bool
  {
    let stream = try web.connect()
    try writer.decode(on: scheduler, cleaning: secrets.hidden(in:)) { () throws(Failure) in
      let (audio, title) = try stream.read()
      if let title { writer.buffer.setTitle(LiveBuffer.Title(line: secrets.hidden(in: title))) }
      return audio
    }
    return stream.isFinite
  }
}
