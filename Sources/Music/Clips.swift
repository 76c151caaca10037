import Audio
package import Core
import Library
package import Media
package import Posix
package import Rooms
package import Runtime

/// Cuts previews at low priority, apart from every room's stream.
@MainActor
package final class Clips {
  private static let maxWaiting = 16

  private let clipper: Confined<Clipper>
  private let items: Items
  private let library: MusicLibrary
  private var waitingCount = 0

  package init(items: Items, library: MusicLibrary, helper: Helper, scheduler: any Scheduler)
    throws(Failure)
  {
    clipper = Confined(Clipper(helper: helper), to: try scheduler.makeWorker(isBackground: true))
    self.items = items
    self.library = library
  }

  package func mp3(
    of track: TrackID, from position: MediaTime, span: TimeSpan,
    then handler: @escaping @MainActor (Result<[UInt8], Refusal>) -> Void
  ) throws(Refusal) {
    guard waitingCount < Self.maxWaiting else {
      throw Refusal(.busy, "Too many previews are being cut.", wait: .seconds(1))
    }
    waitingCount += 1
    var input = items.mixerInput(for: track)
    input.gain = Leveller.gain(of: track, catalog: library.catalog)
    clipper.run { [input] clipper in
      Result { () throws(Failure) in try clipper.clip(of: input, from: position, span: span) }
    } then: { [self] result in
      waitingCount -= 1
      handler(
        result.mapError { Refusal(.unplayableTrack, "The track cannot be played: \($0.reason).") })
    }
  }
}
