package import Core
import Feeds
package import Library
package import Posix
package import Runtime
package import Store
package import Wire

/// Finds an episode's description, chapters and pictures, which may have to be fetched first.
@MainActor
package struct EpisodeDetails {
  /// A file that holds a picture: an image, or else audio with a picture for this chapter.
  package typealias Picture = (file: Path, chapter: Int?)
  package typealias PictureHandler = @MainActor (Result<Picture, Refusal>) -> Void

  private let podcasts: PodcastSubscriptions
  private let cache: EpisodeCache
  private let remote: RemoteFiles
  private let store: WriteBehindStore

  package init(
    podcasts: PodcastSubscriptions, cache: EpisodeCache, remote: RemoteFiles,
    store: WriteBehindStore
  ) {
    self.podcasts = podcasts
    self.cache = cache
    self.remote = remote
    self.store = store
  }

  package func describe(
    _ summary: Track, for requester: Requester,
    then finish: @escaping @MainActor (Result<JSON, Refusal>) -> Void
  )
    throws(Refusal)
  {
    guard let (episode, podcast) = podcasts.episode(summary.id) else {
      throw Refusal(unknown: summary.id)
    }
    let published = JSON(episode.item.published.map(isoDate))
    let secrets = podcast.secrets(audio: episode.item.audio)
    try feedChapters(of: summary.id) { listed in
      let chapters =
        listed.isEmpty
        ? cache.files[summary.id]?.chapters ?? []
        : listed.map { Chapter(title: $0.title, start: $0.start, hasPicture: $0.picture != nil) }
      store.readDescription(
        of: summary.id, for: requester,
        convert: { markup in
          let text = RichText(markup: markup, hiding: secrets)
          var track = summary
          track.chapters = chapters.map {
            Chapter(title: secrets.hidden(in: $0.title), start: $0.start, hasPicture: $0.hasPicture)
          }
          track.description = text.plain.isEmpty ? nil : text.plain
          return track.details.merged(with: ["published": published, "blocks": text.json])
        }, then: finish)
    }
  }

  /// Gives no lines if the feed names no transcript. `convert` runs off the main loop.
  package func transcript<Value: Sendable>(
    of id: TrackID, convert: @escaping @Sendable (Lyrics) -> Value,
    then finish: @escaping @MainActor (Value) -> Void
  ) throws(Refusal) {
    guard let (episode, podcast) = podcasts.episode(id),
      let address = episode.item.transcriptAddress
    else {
      return finish(convert(Lyrics()))
    }
    try remote.read(
      WebAddress.sharingCredentials(address, from: podcast.address), limit: Lyrics.maxBytes,
      convert: { convert(Lyrics(file: $0 ?? [])) }, then: finish)
  }

  package func picture(of podcast: Podcast, then finish: @escaping PictureHandler) throws(Refusal) {
    try picture(at: podcast.picture, of: podcast, then: finish)
  }

  package func picture(of id: TrackID, chapter: Int?, then finish: @escaping PictureHandler)
    throws(Refusal)
  {
    guard let (episode, podcast) = podcasts.episode(id) else { throw Refusal(unknown: id) }
    guard let chapter else {
      return try picture(at: episode.picture(in: podcast), of: podcast, then: finish)
    }
    try feedChapters(of: id) { listed in
      let isEmbedded = cache.files[id]?.chapters.dropFirst(chapter).first?.hasPicture == true
      if listed.isEmpty, isEmbedded, let path = cache.path(of: id) {
        return finish(.success((path, chapter)))
      }
      do throws(Refusal) {
        try picture(at: listed.dropFirst(chapter).first?.picture, of: podcast, then: finish)
      } catch {
        finish(.failure(error))
      }
    }
  }

  private func picture(
    at address: String?, of podcast: Podcast, then finish: @escaping PictureHandler
  )
    throws(Refusal)
  {
    guard let address else { throw Refusal(.noCover, "There is no such picture.") }
    try remote.file(at: WebAddress.sharingCredentials(address, from: podcast.address)) { result in
      switch result {
      case .success(let path): finish(.success((path, nil)))
      case .failure(let refusal):
        finish(.failure(Refusal(.noCover, "The picture cannot be shown. \(refusal.message)")))
      }
    }
  }

  /// The chapters in the file that the feed links to, or else those in the feed itself.
  private func feedChapters(
    of id: TrackID, then use: @escaping @MainActor ([FeedChapter]) -> Void
  ) throws(Refusal) {
    guard let (episode, podcast) = podcasts.episode(id) else { throw Refusal(unknown: id) }
    guard let address = episode.item.chaptersAddress else { return use(episode.item.chapters) }
    try remote.chapters(at: WebAddress.sharingCredentials(address, from: podcast.address)) {
      use($0.isEmpty ? episode.item.chapters : $0)
    }
  }
}
