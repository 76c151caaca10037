import Core
import Inputs
import Library
import Media
import Music
import Podcasts
import Rooms
import Runtime

/// Finds covers among the files, the podcasts and the live items.
@MainActor
final class CoverFinder: CoverSource {
  private let library: MusicLibrary
  private let covers: Covers
  private let episodes: EpisodeDetails
  private let live: LiveItems

  init(library: MusicLibrary, covers: Covers, episodes: EpisodeDetails, live: LiveItems) {
    self.library = library
    self.covers = covers
    self.episodes = episodes
    self.live = live
  }

  func cover(
    of track: Track, as shape: PictureShape, for requester: Requester,
    then finish: @escaping @MainActor ([UInt8]?) -> Void
  ) {
    let handler: Covers.Handler = { finish(try? $0.get()) }
    let scale: @MainActor (EpisodeDetails.Picture?) -> Void = { [covers] picture in
      guard let (file, chapter) = picture else { return finish(nil) }
      covers.picture(from: file, chapter: chapter, as: shape, for: requester, then: handler)
    }
    do throws(Refusal) {
      switch track.id.kind {
      case .live: scale(live.running[track.id]?.cover(openedBy: track.pictureKey).map { ($0, nil) })
      case .episode: try episodes.picture(of: track.id, chapter: nil) { scale(try? $0.get()) }
      case .file:
        guard let file = library.catalog[track.id] else { return finish(nil) }
        try covers.picture(of: file, chapter: nil, as: shape, for: requester, then: handler)
      }
    } catch {
      finish(nil)
    }
  }
}
