import Core
import Feeds
import Library
import Posix
import Store
import Transport
import Wire

@MainActor
struct FeedRoutes {
  private static let maxOPML = 4 << 20
  private static let episodesPerCall = 100

  let podcasts: Podcasts
  let episodes: EpisodeAnswers
  let allowsHosts: Bool

  var all: [Route] {
    [
      Route("GET", "feeds", list), Route("POST", "feeds", subscribe).paced(as: .fetch),
      Route("GET", "feeds/*", show), Route("DELETE", "feeds/*", unsubscribe),
      Route("POST", "feeds/*/refresh", refresh).paced(as: .fetch),
      Route("GET", "feeds/*/cover", showCover),
      Route("GET", "opml", export),
      Route("POST", "opml", .file(check: checkImport, `import`)).paced(as: .fetch),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    try call.requireLibrary()
    let all = sorted
    call.answer([
      "total": JSON(all.count), "feeds": .array(try call.page().of(all).map(summary)),
      "maySubscribe": JSON((try? requireSubscriber(call)) != nil),
    ])
  }

  private func subscribe(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    try podcasts.subscribe(to: call.fields().feedAddress(), then: answer(call))
  }

  private func refresh(_ call: Call) throws(Refusal) {
    try call.requireLibraryAsDJ()
    try podcasts.refresh(podcasts.podcast(call.arguments[0]), then: answer(call))
  }

  private func unsubscribe(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    podcasts.unsubscribe(from: try podcasts.podcast(call.arguments[0]))
    call.answerWhenSaved([:])
  }

  private func show(_ call: Call) throws(Refusal) {
    try call.requireLibrary()
    let podcast = try podcasts.podcast(call.arguments[0])
    let page = podcasts.shelf.order(of: podcast.id).dropFirst(try call.count("offset") ?? 0).prefix(
      try call.count("limit") ?? .max)
    try call.charge(.read, count: page.count / Self.episodesPerCall)
    let marks = try marks(for: call)
    // A private feed's addresses are its credentials, in ways that cannot be told from outside.
    let showsAddresses = call.directory.access.isAdmin(call.secret)
    podcasts.refreshIfStale(podcast)
    let listed = page.compactMap { podcasts.shelf.episodes[$0] }.map { episode -> JSON in
      let (item, mark) = (episode.item, marks?[episode.id] ?? EpisodeMarks.Mark())
      return episode.track(in: podcast, cached: podcasts.cache.files[episode.id]).summary.merged(
        with: [
          "published": JSON(item.published.map(isoDate)), "hasAudio": JSON(item.audio != nil),
          "audioUrl": JSON(showsAddresses ? item.audio.map(WebAddress.withoutCredentials) : nil),
          "position": JSON(mark.position.seconds), "played": JSON(mark.isPlayed),
        ])
    }
    let description = RichText(markup: podcast.description).json
    call.answer(summary(podcast).merged(with: ["blocks": description, "episodes": .array(listed)]))
  }

  private func showCover(_ call: Call) throws(Refusal) {
    let known = podcasts.shelf.podcasts[call.arguments[0]]
    if known.map({ call.holds(pictureKey: $0.key(of: $0.picture)) }) != true {
      try call.requireLibrary()
    }
    let podcast = try podcasts.podcast(call.arguments[0])
    try episodes.picture(at: podcast.picture, of: podcast, size: call.pictureSize()) {
      call.answer(jpeg: $0, key: podcast.key(of: podcast.picture))
    }
  }

  private func export(_ call: Call) throws(Refusal) {
    try call.directory.access.requireAdmin(call.secret)
    let file = OPML.write(sorted.map { OPML.Outline(title: $0.title, address: $0.address) })
    call.exchange.respond(
      with: .success(file), type: "text/x-opml; charset=utf-8", caching: "no-store")
  }

  private func checkImport(_ call: Call, length: Int) throws(Refusal) {
    try requireSubscriber(call)
    guard length <= Self.maxOPML else {
      throw Refusal(.tooLarge, "An OPML file may be up to \(Self.maxOPML >> 20) MiB.")
    }
  }

  private func `import`(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    let outlines: [OPML.Outline]
    do {
      outlines = try OPML.parse(call.exchange.request.body, limit: call.directory.limits.feeds + 1)
    } catch {
      throw Refusal(.invalidFeed, "That is not a list of feeds: \(error.reason).")
    }
    call.answerWhenSaved([
      "listed": JSON(outlines.count), "added": JSON(try podcasts.subscribe(toAll: outlines)),
    ])
  }

  private var sorted: [Podcast] {
    podcasts.shelf.podcasts.values.map { (rank: ($0.title.lowercased(), $0.id), podcast: $0) }
      .sorted { $0.rank < $1.rank }.map(\.podcast)
  }

  private func requireSubscriber(_ call: Call) throws(Refusal) {
    let least: Role = allowsHosts ? .host : .admin
    guard
      try call.hasSeat(where: { $1.role >= ($0.saved.isOpen ? .admin : least) })
    else {
      throw Refusal(
        .forbidden, "Only \(allowsHosts ? "a host or " : "")the admin may add or remove podcasts.")
    }
  }

  private func marks(for call: Call) throws(Refusal) -> [TrackID: EpisodeMarks.Mark]? {
    guard let id = call.text("room").map(RoomID.init) else { return nil }
    _ = try call.directory.access.authorize(call.secret, in: id)
    return try call.directory.room(id).model.queueScheduler.episodes.marks
  }

  private func answer(_ call: Call) -> Podcasts.Handler {
    {
      switch $0 {
      case .success(let podcast): call.answerWhenSaved(summary(podcast))
      case .failure(let refusal):
        // A host's request for a pause must outlast a crash.
        call.directory.services.journal.whenSaved { _ in
          call.exchange.respond(HTTPResponse(refusal))
        }
      }
    }
  }

  private func summary(_ podcast: Podcast) -> JSON {
    let cover = podcast.picture.map { "api/feeds/\(podcast.id)/cover?key=\(podcast.key(of: $0))" }
    return [
      "id": JSON(podcast.id), "title": JSON(podcast.title), "cover": JSON(cover),
      "total": JSON(podcasts.shelf.order(of: podcast.id).count), "problem": JSON(podcast.problem),
      "refreshing": JSON(podcasts.isRefreshing(podcast.id) || podcast.checked == 0),
    ]
  }
}
