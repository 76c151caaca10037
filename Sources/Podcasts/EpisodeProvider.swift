package import Audio
package import Core
import Feeds
import Library
import Media
package import Posix
import Rooms
package import Runtime

/// Gives rooms podcast episodes, which play while they are being downloaded.
@MainActor
package final class EpisodeProvider: ItemProvider {
  private let podcasts: PodcastSubscriptions
  private let cache: EpisodeCache
  private let scheduler: any Scheduler

  package init(podcasts: PodcastSubscriptions, cache: EpisodeCache, scheduler: any Scheduler) {
    self.podcasts = podcasts
    self.cache = cache
    self.scheduler = scheduler
  }

  package func track(_ id: TrackID) -> Track? { podcasts.track(id) }

  package func owner(of id: TrackID) -> ItemOwner? { podcasts.episode(id) == nil ? nil : .server }

  package func checkPlayable(_ id: TrackID) throws(Refusal) {
    guard let item = podcasts.episode(id)?.episode.item, item.audio == nil else { return }
    throw Refusal(.noAudio, "The episode \(item.title.quoted) has no audio.")
  }

  package func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void) {
    let hasAudio = podcasts.episode(id)?.episode.item.audio != nil
    scheduler.post { finish(hasAudio ? nil : Failure("it has no audio")) }
  }

  /// A feed's own figure is often short, and is no reason to cut a seek short.
  package func seekableDuration(of id: TrackID) -> MediaTime {
    cache.files[id]?.analysis?.duration ?? .indefinite
  }

  package func startLoading(_ id: TrackID) {
    guard let (episode, podcast) = podcasts.episode(id), let audio = episode.item.audio else {
      return
    }
    cache.want(id, from: WebAddress.sharingCredentials(audio, from: podcast.address))
  }

  package func opener(for id: TrackID) -> any SourceOpener {
    guard let file = cache.audioFile(of: id) else {
      return MissingAudio(reason: "nothing of it has been downloaded yet")
    }
    return file
  }

  package func downloadProgress(of id: TrackID) -> (bytes: Int, total: Int?)? {
    cache.progress(of: id)
  }

  package func neighbour(of id: TrackID, _ direction: Queue.Direction) throws(Refusal) -> TrackID {
    try podcasts.catalog.neighbour(of: id, direction)
  }
}
