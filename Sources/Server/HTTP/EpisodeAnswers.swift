import Core
import Feeds
import Library
import Posix
import Transport
import Wire

/// What the track routes give for an episode, whose parts may have to be fetched first.
@MainActor
struct EpisodeAnswers {
  let podcasts: Podcasts
  let remote: RemoteFiles
  let covers: Covers
  let services: Services

  func describe(_ track: Track, to call: Call) throws(Refusal) {
    let published = JSON(podcasts.episode(track.id)?.episode.item.published.map(isoDate))
    try chapters(of: track.id) { listed in
      var track = track
      let own = podcasts.cache.files[track.id]?.chapters ?? []
      track.chapters =
        listed.isEmpty
        ? own
        : listed.map { Chapter(title: $0.title, start: $0.start, hasPicture: $0.picture != nil) }
      services.journal.readDescription(of: track.id) {
        [track, exchange = call.exchange, mailbox = services.mailbox] markup in
        // With no base, a relative link is dropped, and so cannot give a private feed's address away.
        let text = RichText(markup: markup)
        var track = track
        track.description = text.plain.isEmpty ? nil : text.plain
        let json = track.details.merged(with: ["published": published, "blocks": text.json])
        mailbox.post { exchange.respond(with: .success(json)) }
      }
    }
  }

  func picture(of id: TrackID, chapter: Int?, size: Int, then handler: @escaping Covers.Handler)
    throws(Refusal)
  {
    guard let (episode, podcast) = podcasts.episode(id) else { throw Refusal(unknown: id) }
    guard let chapter else {
      return try picture(at: episode.picture(in: podcast), of: podcast, size: size, then: handler)
    }
    try chapters(of: id) { listed in
      do throws(Refusal) {
        if listed.isEmpty,
          podcasts.cache.files[id]?.chapters.dropFirst(chapter).first?.hasPicture == true,
          let path = podcasts.cache.path(of: id)
        {
          return try covers.jpeg(from: path, chapter: chapter, size: size, then: handler)
        }
        try picture(
          at: listed.dropFirst(chapter).first?.picture, of: podcast, size: size, then: handler)
      } catch {
        handler(.failure(error))
      }
    }
  }

  func picture(
    at address: String?, of podcast: Podcast, size: Int, then handler: @escaping Covers.Handler
  ) throws(Refusal) {
    guard let address else { throw Refusal(.noCover, "There is no such picture.") }
    try remote.file(at: WebAddress.sharingCredentials(address, from: podcast.address)) { result in
      do throws(Refusal) {
        let path = try result.mapError {
          Refusal(.noCover, "The picture cannot be shown. \($0.message)")
        }.get()
        try covers.jpeg(from: path, size: size, then: handler)
      } catch {
        handler(.failure(error))
      }
    }
  }

  /// Those of the podcast namespace, or else the feed's own.
  private func chapters(of id: TrackID, then use: @escaping @MainActor ([FeedChapter]) -> Void)
    throws(Refusal)
  {
    guard let (episode, podcast) = podcasts.episode(id) else { throw Refusal(unknown: id) }
    guard let address = episode.item.chaptersAddress else { return use(episode.item.chapters) }
    try remote.chapters(at: WebAddress.sharingCredentials(address, from: podcast.address)) {
      use($0.isEmpty ? episode.item.chapters : $0)
    }
  }
}
