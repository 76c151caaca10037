import Audio
import Core
import Media
import Posix
import Runtime

extension LiveWriter {
  /// Decodes a stream into the buffer, no faster than it is heard. It blocks until either has ended.
  /// `cleaning` may change a title from the stream's own tags.
  func decode(
    on scheduler: any Scheduler, cleaning: (String) -> String = { $0 },
    read: () throws(Failure) -> [UInt8]
  ) throws(Failure) {
    try StreamDecoder.run(read: read) { event throws(Failure) in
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
