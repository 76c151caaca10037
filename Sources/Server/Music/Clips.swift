import Audio
import Core
import Library
import Media
import Posix
import Transport

/// Cuts previews at low priority, apart from every room's stream.
@MainActor
final class Clips {
  private static let maxWaiting = 16

  private let clipper: Confined<Clipper>
  private let library: MusicLibrary
  private let mailbox: Mailbox
  private var waiting = 0

  init(library: MusicLibrary, services: Services) throws(Failure) {
    clipper = Confined(
      Clipper(helper: services.helper(.scanning)), to: try Worker(isBackground: true))
    (self.library, mailbox) = (library, services.mailbox)
  }

  func mp3(
    of track: TrackID, from position: MediaTime, span: TimeSpan,
    then handler: @escaping @MainActor (Result<[UInt8], Refusal>) -> Void
  ) throws(Refusal) {
    guard waiting < Self.maxWaiting else {
      throw Refusal(.busy, "Too many previews are being cut.", wait: .seconds(1))
    }
    var source = library.source(of: track)
    guard !track.isEpisode || source.path != Path("") else {
      throw Refusal(.unplayableTrack, "Nothing of it has been downloaded yet.")
    }
    waiting += 1
    source.gain = Leveller.gain(of: track, catalog: library.catalog)
    clipper.run { [self, mailbox, source] clipper in
      let result = Result { () throws(Failure) in
        try clipper.clip(of: source, from: position, span: span)
      }
      mailbox.post {
        self.waiting -= 1
        handler(
          result.mapError { Refusal(.unplayableTrack, "The track cannot be played: \($0.reason).") }
        )
      }
    }
  }
}
