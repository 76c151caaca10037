import Audio
import Core
import Media
import Posix
import Runtime

extension LiveWriter {
  /// A steady source sends a frame at a time. Waking the helper for each costs more than decoding it,
  /// so after a short read, more is left to gather.
  private static let gatherTime = TimeSpan.milliseconds(100)
  private static let shortReadBytes = 8192

  /// Decodes a stream into the buffer, no faster than it is heard. It blocks until either has ended.
  /// `cleaning` may change a title from the stream's own tags.
  func decode(
    on scheduler: any Scheduler, cleaning: (String) -> String = { $0 },
    read: () throws(Failure) -> [UInt8]
  ) throws(Failure) {
    var nextRead = ServerInstant.origin
    try StreamDecoder.run { () throws(Failure) in
      Thread.sleep(nanoseconds: (nextRead - scheduler.now).nanoseconds)
      let bytes = try read()
      if bytes.count < Self.shortReadBytes { nextRead = scheduler.now + Self.gatherTime }
      return bytes
    } receive: { event throws(Failure) in
      switch event {
      case .samples(let samples, let rate):
        Thread.sleep(nanoseconds: try write(samples, rate: rate, now: scheduler.now).nanoseconds)
      case .title(let artist, let title):
        buffer.setTitle(LiveBuffer.Title(artist: artist.map(cleaning), text: cleaning(title)))
      }
      return !buffer.hasEnded
    }
  }
}
