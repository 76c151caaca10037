import Core
import Feeds
import Fetch
import Library
import Posix
import Store
import Transport

/// The subscriptions, and keeping them fresh.
@MainActor
final class Podcasts {
  typealias Handler = @MainActor (Result<Podcast, Refusal>) -> Void

  /// Each may hold tens of megabytes. The schedule leaves half of them for people.
  private static let maxLoads = 8
  /// Opening a podcast refreshes it, unless that was done within this many seconds.
  private static let freshSeconds = 60
  private static let scheduleInterval = TimeSpan.seconds(5)

  let cache: EpisodeCache
  private(set) var shelf: PodcastCatalog
  var onChange: (Set<TrackID>) -> Void = { _ in }
  var onRemoval: (Set<TrackID>) -> Void = { _ in }

  private let loader: FeedLoader
  private let services: Services
  private let refreshSeconds: Int
  /// By podcast, with whoever waits for each.
  private var loads: [String: [Handler]] = [:]
  private lazy var timer = Timer { [unowned self] in refreshDue() }

  init(
    _ shelf: PodcastCatalog, cache: EpisodeCache, downloader: Downloader, everyMinutes minutes: Int,
    services: Services
  )
    throws(Failure)
  {
    (self.shelf, self.cache, self.services) = (shelf, cache, services)
    loader = FeedLoader(downloader: downloader, parser: try Worker(), limits: services.limits)
    refreshSeconds = minutes > 0 ? 60 * minutes : .max
    timer.fire(after: Self.scheduleInterval, repeating: true)
  }

  func podcast(_ id: String) throws(Refusal) -> Podcast {
    guard let podcast = shelf.podcasts[id] else {
      throw Refusal(.unknownFeed, "There is no such podcast.")
    }
    return podcast
  }

  func episode(_ id: TrackID) -> (episode: Episode, podcast: Podcast)? {
    shelf.episodes[id].flatMap { episode in shelf.podcasts[episode.podcast].map { (episode, $0) } }
  }

  func track(_ id: TrackID) -> Track? {
    episode(id).map { $0.track(in: $1, cached: cache.files[id]) }
  }

  /// Starts or goes on with its download, unless it is all there.
  func fetchAudio(of id: TrackID) {
    guard let (episode, podcast) = episode(id), let audio = episode.item.audio else { return }
    cache.want(id, from: WebAddress.sharingCredentials(audio, from: podcast.address))
  }

  func isRefreshing(_ id: String) -> Bool { loads[id] != nil }

  /// A feed that is known already is refreshed instead.
  func subscribe(to typed: String, then handler: @escaping Handler) throws(Refusal) {
    guard let address = WebAddress.typed(typed) else {
      throw Refusal(.invalidField, "\"url\" must be an http or https address.")
    }
    if let known = podcast(at: address) { return try refresh(known, then: handler) }
    try checkSpace()
    try load(Podcast(address: address, title: ""), then: handler)
  }

  /// They are fetched afterwards, a few at a time. Returns how many were new.
  func subscribe(toAll outlines: [OPML.Outline]) throws(Refusal) -> Int {
    var addresses = Set(shelf.podcasts.values.map(\.address))
    let fresh = outlines.filter { addresses.insert($0.address).inserted }
    try checkSpace(for: fresh.count)
    for outline in fresh {
      // Some exporters use the address as the title, and it may hold credentials.
      let isTitle = !outline.title.isEmpty && outline.title.firstRange(of: "://") == nil
      keep(
        Podcast(
          address: outline.address,
          title: isTitle ? outline.title : WebAddress.host(of: outline.address)))
    }
    refreshDue()
    return fresh.count
  }

  func refresh(_ podcast: Podcast, then handler: @escaping Handler) throws(Refusal) {
    let wait = podcast.notBefore - Process.secondsSince1970
    guard wait <= 0 else {
      throw Refusal(
        .cannotConnect, "The feed's server has asked for a pause.", wait: .seconds(wait))
    }
    try load(podcast, then: handler)
  }

  func refreshIfStale(_ podcast: Podcast) {
    guard Process.secondsSince1970 - podcast.checked >= Self.freshSeconds, !isRefreshing(podcast.id)
    else { return }
    try? refresh(podcast) { _ in }
  }

  func unsubscribe(from podcast: Podcast) {
    forget(shelf.remove(podcast.id))
    services.journal.record(durably: true) { $0.podcasts[podcast.id] = .some(nil) }
  }

  private func podcast(at address: String) -> Podcast? {
    shelf.podcasts.values.first { $0.address == address }
  }

  private func checkSpace(for count: Int = 1) throws(Refusal) {
    guard count == 0 || shelf.podcasts.count + count <= services.limits.feeds else {
      throw Refusal(
        .tooManyFeeds,
        "The server follows up to \(services.limits.feeds) podcasts. Remove some first.")
    }
  }

  private func load(_ podcast: Podcast, then handler: @escaping Handler) throws(Refusal) {
    guard loads[podcast.id] != nil || loads.count < Self.maxLoads else {
      throw Refusal(.busy, "Too many feeds are being fetched.", wait: .seconds(2))
    }
    loads[podcast.id, default: []].append(handler)
    guard loads[podcast.id]?.count == 1 else { return }
    let isNew = shelf.podcasts[podcast.id] == nil
    // After a trouble, pages that were missed may lie behind those that are known.
    let known = podcast.problem == nil ? Set(shelf.order(of: podcast.id)) : []
    loader.load(podcast, known: known, searches: known.isEmpty) {
      [self, mailbox = services.mailbox] result in
      mailbox.post {
        let outcome = Result { () throws(Refusal) in
          try self.finish(podcast.id, result, isNew: isNew)
        }
        for handler in self.loads.removeValue(forKey: podcast.id) ?? [] { handler(outcome) }
        self.refreshDue()
      }
    }
  }

  private func finish(_ id: String, _ result: Result<FeedLoader.Loaded, Refusal>, isNew: Bool)
    throws(Refusal) -> Podcast
  {
    let (now, old) = (Process.secondsSince1970, isNew ? nil : try podcast(id))
    if case .failure(let refusal) = result, var podcast = old {
      (podcast.checked, podcast.notBefore, podcast.problem) = (
        now, now + (refusal.retryAfter ?? 0), refusal.message
      )
      keep(podcast)
      services.log.write(
        .warning, "feed_failed", "Cannot refresh \(podcast.title.quoted). \(refusal.message)")
    }
    var loaded = try result.get()
    if isNew {
      // A web page or a redirect may have led to one that is known.
      if let same = podcast(at: loaded.podcast.address) { return same }
      try checkSpace()
    }
    loaded.podcast.checked = now
    keep(loaded.podcast)
    guard !loaded.episodes.isEmpty else { return loaded.podcast }
    discardReplacedAudio(of: loaded.episodes.map(\.episode))
    let (changed, dropped) = shelf.merge(
      loaded.episodes.map(\.episode), into: id, limit: services.limits.episodesPerFeed)
    services.journal.record(durably: true) { changes in
      changes.episodeOrders[id] = shelf.order(of: id)
      // Of an episode that is on two pages the first counts, as on the shelf.
      for each in loaded.episodes.reversed() where changed.contains(each.episode.id) {
        changes.episodes[each.episode.id] = each
      }
    }
    forget(dropped)
    let looksOther = (old?.title, old?.picture) != (loaded.podcast.title, loaded.podcast.picture)
    if !isNew, looksOther || !changed.isEmpty {
      onChange(looksOther ? Set(shelf.order(of: id)) : changed)
    }
    return loaded.podcast
  }

  /// A query is often a signature that changes by itself.
  private func discardReplacedAudio(of episodes: [Episode]) {
    func file(_ episode: Episode?) -> Substring? { episode?.item.audio?.prefix { $0 != "?" } }
    let needed = cache.inUse()
    for episode in episodes where !needed.contains(episode.id) && episode.item.audio != nil {
      if file(episode) != file(shelf.episodes[episode.id]) { cache.discard(episode.id) }
    }
  }

  private func keep(_ podcast: Podcast) {
    shelf.podcasts[podcast.id] = podcast
    services.journal.record(durably: true) { $0.podcasts[podcast.id] = podcast }
  }

  private func forget(_ episodes: [TrackID]) {
    guard !episodes.isEmpty else { return }
    onRemoval(Set(episodes))
    for id in episodes { cache.discard(id) }
    services.journal.record(durably: true) { changes in
      for id in episodes { changes.episodes[id] = .some(nil) }
    }
  }

  private func refreshDue() {
    let now = Process.secondsSince1970
    for podcast in shelf.podcasts.values
    where loads.count < Self.maxLoads / 2 && !isRefreshing(podcast.id) {
      if podcast.checked == 0 || now - podcast.checked >= refreshSeconds {
        try? refresh(podcast) { _ in }
      }
    }
  }
}
