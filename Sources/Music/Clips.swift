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
  private let clipper: Confined<Clipper>
  private let items: Items
  private let library: MusicLibrary
  private let requests = RequestQueue(
    limit: 16, refusal: Refusal(.busy, "Too many previews are being cut.", wait: .seconds(1)))

  package init(items: Items, library: MusicLibrary, helper: Helper, scheduler: any Scheduler)
    throws(Failure)
  {
    clipper = Confined(Clipper(helper: helper), to: try scheduler.makeWorker(isBackground: true))
    self.items = items
    self.library = library
  }

  package func mp3(
    of track: TrackID, from position: MediaTime, span: TimeSpan, for requester: Requester,
    then handler: @escaping @MainActor (Result<[UInt8], Refusal>) -> Void
  ) {
    var input = items.mixerInput(for: track)
    input.gain = Leveller.gain(of: track, catalog: library.catalog)
    let cut: @Sendable (inout Clipper) -> Result<[UInt8], Refusal> = { [input] clipper in
      Result { () throws(Failure) in try clipper.clip(of: input, from: position, span: span) }
        .mapError { Refusal(.unplayableTrack, "The track cannot be played: \($0.reason).") }
    }
    requests.submit(for: requester) { [clipper] done in
      clipper.run(cut, then: done)
    } then: {
      handler($0.flatMap(\.self))
    }
  }
}
