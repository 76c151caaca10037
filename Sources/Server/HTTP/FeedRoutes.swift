import Core
import Feeds
import Library
import Music
import Podcasts
import Posix
import Rooms
import Store
import Transport
import Wire

/// Podcasts: subscribing, listing their episodes, and OPML.
@MainActor
struct FeedRoutes {
  private static let maxOPMLBytes = 4 << 20
  private static let episodesPerCall = 100

  let podcasts: PodcastSubscriptions
  let episodes: EpisodeDetails
  let covers: Covers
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
    try call.libraryRights().checkBrowsing()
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
    try call.libraryRights().checkEditing()
    try podcasts.refresh(podcasts.podcast(call.arguments[0]), then: answer(call))
  }

  private func unsubscribe(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    podcasts.unsubscribe(from: try podcasts.podcast(call.arguments[0]))
    call.answerWhenSaved([:])
  }

  private func show(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    let podcast = try podcasts.podcast(call.arguments[0])
    let newestFirst = podcasts.catalog.order(of: podcast.id)
    let startsAtFirst = podcast.isSerial && call.text("order") == "listening"
    let order = startsAtFirst ? newestFirst.reversed() : newestFirst
    let page = order.dropFirst(try call.count("offset") ?? 0).prefix(
      try call.count("limit") ?? .max)
    try call.charge(.read, count: page.count / Self.episodesPerCall)
    let marks = try marks(for: call)
    // A private feed's addresses are its credentials, in ways that cannot be told from outside.
    let showsAddresses = call.isAdmin
    podcasts.refreshIfStale(podcast)
    let listed = page.compactMap { id -> JSON? in
      guard let item = podcasts.catalog.episodes[id]?.item else { return nil }
      let mark = marks?[id] ?? EpisodeMarks.Mark()
      return podcasts.track(id)?.summary.merged(
        with: [
          "published": JSON(item.published.map(isoDate)), "hasAudio": JSON(item.audio != nil),
          "audioUrl": JSON(showsAddresses ? item.audio.map(WebAddress.withoutCredentials) : nil),
          "season": JSON(item.season), "number": JSON(item.number),
          "position": JSON(mark.position.seconds), "played": JSON(mark.isPlayed),
        ])
    }
    let description = RichText(markup: podcast.description, hiding: podcast.secrets()).json
    call.answer(summary(podcast).merged(with: ["blocks": description, "episodes": .array(listed)]))
  }

  private func showCover(_ call: Call) throws(Refusal) {
    let known = podcasts.catalog.podcasts[call.arguments[0]]
    if known.map({ call.holds(pictureKey: $0.key(of: $0.picture)) }) != true {
      try call.libraryRights().checkBrowsing()
    }
    let podcast = try podcasts.podcast(call.arguments[0])
    try episodes.picture(
      of: podcast,
      then: call.answerWithPicture(scaledBy: covers, key: podcast.key(of: podcast.picture)))
  }

  private func export(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let file = OPML.write(sorted.map { OPML.Outline(title: $0.title, address: $0.address) })
    call.exchange.respond(
      with: .success(file), type: "text/x-opml; charset=utf-8", caching: "no-store")
  }

  private func checkImport(_ call: Call, length: Int) throws(Refusal) {
    try requireSubscriber(call)
    guard length <= Self.maxOPMLBytes else {
      throw Refusal(.tooLarge, "An OPML file may be up to \(Self.maxOPMLBytes >> 20) MiB.")
    }
  }

  private func `import`(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    let outlines: [OPML.Outline]
    do {
      outlines = try OPML.parse(call.exchange.request.body, limit: call.limits.feeds + 1)
    } catch {
      throw Refusal(.invalidFeed, "That is not a list of feeds: \(error.reason).")
    }
    call.answerWhenSaved([
      "listed": JSON(outlines.count), "added": JSON(try podcasts.subscribe(toAll: outlines)),
    ])
  }

  var sorted: [Podcast] {
    podcasts.catalog.podcasts.values.map { (rank: ($0.title.lowercased(), $0.id), podcast: $0) }
      .sorted { $0.rank < $1.rank }.map(\.podcast)
  }

  private func requireSubscriber(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkSubscribing(allowsHosts: allowsHosts)
  }

  private func marks(for call: Call) throws(Refusal) -> [TrackID: EpisodeMarks.Mark]? {
    guard let id = call.text("room").map(RoomID.init) else { return nil }
    return try call.room(id).room.model.queueScheduler.episodes.marks
  }

  private func answer(_ call: Call) -> PodcastSubscriptions.Handler {
    {
      switch $0 {
      case .success(let podcast): call.answerWhenSaved(summary(podcast))
      case .failure(let refusal):
        // If the feed's server has asked for a pause, that must outlast a crash.
        call.refuseWhenSaved(refusal)
      }
    }
  }

  func summary(_ podcast: Podcast) -> JSON {
    let cover = podcast.picture.map { "api/feeds/\(podcast.id)/cover?key=\(podcast.key(of: $0))" }
    return [
      "id": JSON(podcast.id), "title": JSON(podcast.title), "cover": JSON(cover),
      "total": JSON(podcasts.catalog.order(of: podcast.id).count), "problem": JSON(podcast.problem),
      "serial": JSON(podcast.isSerial),
      "refreshing": JSON(podcasts.isRefreshing(podcast.id) || podcast.checked == 0),
    ]
  }
}
