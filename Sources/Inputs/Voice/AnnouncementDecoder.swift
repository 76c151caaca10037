import Audio
package import Core
package import Media
package import Posix
package import Runtime

/// Decodes audio files that are to be played as talk-over.
@MainActor
package final class AnnouncementDecoder {
  private static let maxBytes = 16 << 20
  private static let maxSeconds = 60
  private static let maxWaiting = 4

  private let clipper: Confined<Clipper>
  private let folder: Path
  private var waiting = 0

  /// The files are put in the folder of `items` while they are decoded.
  package init(items: LiveItems, helper: Helper, scheduler: any Scheduler) throws(Failure) {
    clipper = Confined(Clipper(helper: helper), to: try scheduler.makeWorker(isBackground: false))
    folder = items.folder
  }

  /// Takes one of a few places, before a file of `length` bytes is read into memory. Follow with
  /// `decode` or `release`. Anyone can create an open room, so those get only half of the places.
  package func reserve(for length: Int, inOpenRoom: Bool) throws(Refusal) {
    guard length <= Self.maxBytes else {
      throw Refusal(.tooLarge, "An announcement may hold up to \(Self.maxBytes >> 20) MiB.")
    }
    guard waiting < Self.maxWaiting / (inOpenRoom ? 2 : 1) else {
      throw Refusal(.busy, "Too many announcements are on their way.", wait: .seconds(1))
    }
    waiting += 1
  }

  package func release() { waiting -= 1 }

  /// Gives interleaved stereo at the stream's rate.
  package func decode(
    _ bytes: [UInt8], then finish: @escaping @MainActor (Result<[Int16], Refusal>) -> Void
  ) {
    let id = LiveItem.newID()
    let file = folder / id.text
    let limit = Self.maxSeconds
    clipper.run { clipper in
      defer { File.remove(file) }
      return Result { () throws(Failure) in
        try File.replace(file, with: bytes)
        let input = MixerInput(item: id, opener: AudioFile(file))
        let samples = try clipper.samples(of: input, from: .zero, span: .seconds(limit + 1))
        guard !samples.isEmpty else { throw Failure("it holds no sound") }
        guard samples.count <= limit * StreamGrid.sampleRate * StreamGrid.channels else {
          throw Failure("it is longer than \(limit) seconds")
        }
        return samples
      }
    } then: { [self] result in
      release()
      finish(
        result.mapError { Refusal(.notAudio, "The announcement cannot be played: \($0.reason).") })
    }
  }
}
