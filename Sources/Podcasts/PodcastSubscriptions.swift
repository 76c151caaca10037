package import Core
package import Feeds
package import Library
package import Posix
package import Rooms
package import Runtime
package import Store

/// The podcasts that the server follows. It keeps their lists of episodes fresh.
@MainActor
package final class PodcastSubscriptions {
  package typealias Handler = @MainActor (Result<Podcast, Refusal>) -> Void

  /// Each load may hold tens of megabytes. Scheduled refreshes leave half of them for people.
  private static let maxLoads = 8
  private static let scheduleInterval = TimeSpan.seconds(5)

  package private(set) var catalog: PodcastCatalog

  private let cache: EpisodeCache
  private let policy: RefreshPolicy
  private let limits: Limits
  private let loader: FeedLoader
  private let rooms: RoomRegistry
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  /// By the podcast's id.
  private let loads = SharedRequests<String, Podcast>(
    limit: maxLoads, refusal: Refusal(.busy, "Too many feeds are being fetched.", wait: .seconds(2))
  )
  private lazy var timer = scheduler.makeTimer { [unowned self] in refreshDue() }

  package init(
    restoring catalog: PodcastCatalog, refreshMinutes: Int, limits: Limits, cache: EpisodeCache,
    fetcher: any Fetcher, rooms: RoomRegistry, store: WriteBehindStore, scheduler: any Scheduler,
    log: any Log
  ) throws(Failure) {
    self.catalog = catalog
    self.limits = limits
    self.cache = cache
    self.rooms = rooms
    self.store = store
    self.scheduler = scheduler
    self.log = log
    policy = RefreshPolicy(periodMinutes: refreshMinutes)
    loader = FeedLoader(fetcher: fetcher, parser: try scheduler.makeWorker(), limits: limits)
    timer.fire(after: Self.scheduleInterval, repeating: true)
  }

  package func podcast(_ id: String) throws(Refusal) -> Podcast {
    guard let podcast = catalog.podcasts[id] else {
      throw Refusal(.unknownFeed, "There is no such podcast.")
    }
    return podcast
  }

  func episode(_ id: TrackID) -> (episode: Episode, podcast: Podcast)? {
    guard let episode = catalog.episodes[id], let podcast = catalog.podcasts[episode.podcast] else {
      return nil
    }
    return (episode, podcast)
  }

  /// What people see of an episode.
  package func track(_ id: TrackID) -> Track? {
    episode(id).map { $0.track(in: $1, cached: cache.files[id]) }
  }

  package func isRefreshing(_ id: String) -> Bool { loads.contains(id) }

  /// A feed that is known already is refreshed instead.
  package func subscribe(to typed: String, then handler: @escaping Handler) throws(Refusal) {
    guard let address = WebAddress.typed(typed) else {
      throw Refusal(.invalidField, "\"url\" must be an http or https address.")
    }
    if let known = podcast(at: address) { return try refresh(known, then: handler) }
    try checkSpace()
    try load(Podcast(address: address, title: ""), then: handler)
  }

  /// The feeds are fetched afterwards, a few at a time. Returns how many were new.
  package func subscribe(toAll outlines: [OPML.Outline]) throws(Refusal) -> Int {
    var addresses = Set(catalog.podcasts.values.map(\.address))
    let fresh = outlines.filter { addresses.insert($0.address).inserted }
    try checkSpace(for: fresh.count)
    for outline in fresh {
      // Some exporters use the address as the title, and it may hold credentials.
      let isTitle = !outline.title.isEmpty && outline.title.firstRange(of: "://") == nil
      let title = isTitle ? outline.title : WebAddress.host(of: outline.address)
      save(Podcast(address: outline.address, title: title))
    }
    refreshDue()
    return fresh.count
  }

  package func refresh(_ podcast: Podcast, then handler: @escaping Handler) throws(Refusal) {
    try policy.checkAllowed(podcast, date: scheduler.secondsSince1970)
    try load(podcast, then: handler)
  }

  package func refreshIfStale(_ podcast: Podcast) {
    guard policy.isStale(podcast, date: scheduler.secondsSince1970), !isRefreshing(podcast.id)
    else { return }
    try? refresh(podcast) { _ in }
  }

  package func unsubscribe(from podcast: Podcast) {
    forget(catalog.remove(podcast.id))
    store.record(durably: true) { $0.podcasts[podcast.id] = .some(nil) }
  }

  private func podcast(at address: String) -> Podcast? {
    catalog.podcasts.values.first { $0.address == address }
  }

  private func episodes(of podcast: String) -> [Episode] {
    catalog.order(of: podcast).compactMap { catalog.episodes[$0] }
  }

  private func checkSpace(for count: Int = 1) throws(Refusal) {
    guard count == 0 || catalog.podcasts.count + count <= limits.feeds else {
      throw Refusal(
        .tooManyFeeds, "The server follows up to \(limits.feeds) podcasts. Remove some first.")
    }
  }

  private func refreshDue() {
    let date = scheduler.secondsSince1970
    for podcast in catalog.podcasts.values where loads.count < Self.maxLoads / 2 {
      if !isRefreshing(podcast.id), policy.isDue(podcast, date: date) {
        try? refresh(podcast) { _ in }
      }
    }
  }

  private func load(_ podcast: Podcast, then handler: @escaping Handler) throws(Refusal) {
    try loads.join(podcast.id, handler: handler) {
      let isNew = catalog.podcasts[podcast.id] == nil
      loader.load(podcast, known: episodes(of: podcast.id)) { [self, scheduler] loaded in
        scheduler.post {
          let result = Result { () throws(Refusal) in
            try self.finishLoad(of: podcast.id, loaded, isNew: isNew)
          }
          self.loads.finish(podcast.id, with: result)
          self.refreshDue()
        }
      }
    }
  }

  private func finishLoad(of id: String, _ result: Result<FeedLoader.Loaded, Refusal>, isNew: Bool)
    throws(Refusal) -> Podcast
  {
    let old = isNew ? nil : try podcast(id)
    var loaded: FeedLoader.Loaded
    do throws(Refusal) {
      loaded = try result.get()
      if let old, loaded.route != .direct {
        let reached = loaded.podcast.address
        loaded.podcast.address = try MovePolicy(podcast: old, known: episodes(of: id))
          .address(after: loaded)
        loaded.podcast.noteOtherAddress(reached)
      }
    } catch {
      if let old { noteFailure(error, of: old) }
      throw error
    }
    if isNew {
      // A web page or a redirect may have led to a feed that is known.
      if let same = podcast(at: loaded.podcast.address) { return same }
      try checkSpace()
    }
    loaded.podcast.checked = scheduler.secondsSince1970
    loaded.podcast.notBefore = 0
    save(loaded.podcast)
    guard !loaded.episodes.isEmpty else { return loaded.podcast }

    let changed = mergeEpisodes(of: loaded)
    guard let old else { return loaded.podcast }
    // Every episode shows its podcast's title and picture.
    if old.title != loaded.podcast.title || old.picture != loaded.podcast.picture {
      rooms.tracksChanged(Set(catalog.order(of: id)))
    } else if !changed.isEmpty {
      rooms.tracksChanged(changed)
    }
    return loaded.podcast
  }

  private func noteFailure(_ refusal: Refusal, of old: Podcast) {
    var podcast = old
    podcast.checked = scheduler.secondsSince1970
    podcast.notBefore = podcast.checked + (refusal.retryAfter ?? 0)
    podcast.problem = refusal.message
    save(podcast)
    log.write(.warning, "feed_failed", "Cannot refresh \(podcast.title.quoted). \(refusal.message)")
  }

  /// Returns the episodes that are new or have changed.
  private func mergeEpisodes(of loaded: FeedLoader.Loaded) -> Set<TrackID> {
    let id = loaded.podcast.id
    let episodes = loaded.episodes.map(\.episode)
    discardReplacedAudio(of: episodes)
    let oldOrder = catalog.order(of: id)
    let (changed, dropped) = catalog.merge(episodes, into: id, limit: limits.episodesPerFeed)
    store.record(durably: true) { changes in
      if catalog.order(of: id) != oldOrder { changes.episodeOrders[id] = catalog.order(of: id) }
      // If an episode is on two pages the first counts, as it does in the catalog.
      for each in loaded.episodes.reversed() where changed.contains(each.episode.id) {
        changes.episodes[each.episode.id] = each
      }
    }
    forget(dropped)
    return changed
  }

  /// An address's query does not count, as it is often a signature that changes by itself.
  private func discardReplacedAudio(of episodes: [Episode]) {
    func file(_ episode: Episode?) -> Substring? { episode?.item.audio?.prefix { $0 != "?" } }
    let needed = rooms.tracksInUse
    for episode in episodes where !needed.contains(episode.id) && episode.item.audio != nil {
      if file(episode) != file(catalog.episodes[episode.id]) { cache.discard(episode.id) }
    }
  }

  private func save(_ podcast: Podcast) {
    var old = catalog.podcasts.updateValue(podcast, forKey: podcast.id)
    // A refresh that found nothing new is not worth a write. After a restart it is only made again.
    if old?.checked != 0, podcast.notBefore <= podcast.checked {
      old?.checked = podcast.checked
      old?.notBefore = podcast.notBefore
    }
    guard old != podcast else { return }
    store.record(durably: true) { $0.podcasts[podcast.id] = podcast }
  }

  private func forget(_ episodes: [TrackID]) {
    guard !episodes.isEmpty else { return }
    rooms.removeTracks(Set(episodes))
    for id in episodes { cache.discard(id) }
    store.record(durably: true) { changes in
      for id in episodes { changes.episodes[id] = .some(nil) }
    }
  }
}
