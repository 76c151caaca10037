import Core
import Feeds
import Library

/// Says when a podcast's feed is fetched again. Dates are seconds since 1970. If the last
/// refresh seems to lie in the future, the system's date has been set, and the podcast's dates are void.
struct RefreshPolicy {
  /// Opening a podcast refreshes it, unless that was done within this many seconds.
  private static let freshSeconds = 60

  /// Between refreshes that nobody asked for. 0 for none.
  let periodMinutes: Int

  /// A podcast that has never been fetched is always due.
  func isDue(_ podcast: Podcast, date: Int) -> Bool {
    podcast.checked == 0
      || (periodMinutes > 0 && age(of: podcast, date: date) >= 60 * periodMinutes)
  }

  func isStale(_ podcast: Podcast, date: Int) -> Bool {
    age(of: podcast, date: date) >= Self.freshSeconds
  }

  /// Throws while the feed's server wants to be left alone.
  func checkAllowed(_ podcast: Podcast, date: Int) throws(Refusal) {
    guard podcast.checked <= date, date < podcast.notBefore else { return }
    throw Refusal(
      .cannotConnect, "The feed's server has asked for a pause.",
      wait: .seconds(podcast.notBefore - date))
  }

  private func age(of podcast: Podcast, date: Int) -> Int {
    podcast.checked > date ? .max : date &- podcast.checked
  }
}

/// Says whether a feed that was reached through another address is still the same show. A private
/// address cannot be had again once it is lost, so only the show's own episodes prove a move.
struct MovePolicy {
  /// One would not do: a notice of maintenance is an episode too, and is known at the next refresh.
  private static let episodesForProof = 2
  /// How many of a private feed's episodes the feed that it announces must have.
  private static let episodesForKeyChange = 20

  let podcast: Podcast
  let known: [Episode]

  /// The address to keep. Throws if the feed is another show's.
  func address(after loaded: FeedLoader.Loaded) throws(Refusal) -> String {
    let hasSameTitle = loaded.podcast.title.lowercased() == podcast.title.lowercased()
    if known.isEmpty {
      // An imported podcast has only the title that its list gave it, or else its host's name.
      // That title may be out of date, so only a private address needs it to match.
      let isUntitled = podcast.title == WebAddress.host(of: podcast.address)
      let losesKey = podcast.secrets().areLost(in: loaded.podcast.address)
      if hasSameTitle || (!losesKey && (isUntitled || loaded.route == .redirect)) {
        return loaded.podcast.address
      }
    } else {
      let shared = sharedCount(in: loaded.episodes.map(\.episode), hasSameTitle: hasSameTitle)
      if shared >= min(Self.episodesForProof, known.count) { return loaded.podcast.address }
      if shared > 0 || hasSameTitle { return podcast.address }
    }
    throw Refusal(
      .invalidFeed, "Its address now leads to another show, \(loaded.podcast.title.quoted).")
  }

  /// Whether to move to the feed that the podcast's own feed names, which has `listed`.
  func accepts(announced new: FeedLoader.Loaded, listed: [Episode]) -> Bool {
    let old = podcast.address
    let address = new.podcast.address
    let pointsBack =
      new.newAddress.map(WebAddress.withoutCredentials) == WebAddress.withoutCredentials(old)
    let dropsTLS =
      old.hasPrefix("https") && !address.hasPrefix("https")
      && WebAddress.host(of: old) == WebAddress.host(of: address)
    guard !pointsBack, !dropsTLS, (try? self.address(after: new)) == address else { return false }
    guard podcast.secrets().areLost(in: address) else { return true }
    return mayGiveUpKey(for: new, listed: listed)
  }

  /// A members' feed often repeats the tag of the public one, and a public address may look like a key.
  /// So only a new key from the same host proves a move, or else an old feed that has fallen behind.
  private func mayGiveUpKey(for new: FeedLoader.Loaded, listed: [Episode]) -> Bool {
    let old = podcast.address
    let address = new.podcast.address
    let newest = listed.sorted { $0.item.published ?? .min > $1.item.published ?? .min }
    let moved = Set(new.episodes.map(\.episode.id))
    guard let latest = newest.first?.item.published,
      newest.prefix(Self.episodesForKeyChange).allSatisfy({ moved.contains($0.id) })
    else { return false }
    let hasOwnKey = FeedSecrets(feeds: [address], title: podcast.title).areLost(in: old)
    if hasOwnKey, WebAddress.host(of: old) == WebAddress.host(of: address) { return true }
    let isPlainlyPrivate = WebAddress.withoutCredentials(old) != old || old.contains("?")
    let later = new.episodes.count { $0.episode.item.published ?? .min > latest }
    return !isPlainlyPrivate && later >= Self.episodesForProof
  }

  /// A new host may change the GUIDs, and two shows may both count theirs from 1. So an episode needs
  /// its title, and its id or its date.
  private func sharedCount(in listed: [Episode], hasSameTitle: Bool) -> Int {
    let titlesByID = Dictionary(known.map { ($0.id, $0.item.plainTitle) }) { first, _ in first }
    let titlesByDate = Dictionary(known.map { ($0.item.published, $0.item.plainTitle) }) {
      first, _ in
      first
    }
    return listed.count { episode in
      let item = episode.item
      // An id that was kept by the title alone proves nothing, as any show has an "Episode 1".
      let trustsID = item.alias == nil || hasSameTitle
      return (trustsID && titlesByID[episode.id] == item.plainTitle)
        || (item.published != nil && titlesByDate[item.published] == item.plainTitle)
    }
  }
}

/// Says when a download that has failed is tried again.
struct RetryPolicy {
  /// A failure stands this long, so that the rooms hear of it before the next attempt.
  static let failureSpan = TimeSpan.seconds(5)
  /// Retry `n` comes `5 s × (1 + n²)` after the last failure, which adds up to about an hour.
  private static let maxRetries = 12
  /// A host that changes its file for every request, and also drops it, would go on for ever.
  private static let maxRestarts = 5

  /// How often the download has started afresh, because the host's file had changed.
  var restarts = 0
  private var retries = 0
  private var failedAt: ServerInstant?

  var hasFailed: Bool { failedAt != nil }
  var mayRestart: Bool { restarts < Self.maxRestarts }

  /// Whether a room that wants the episode again gets a new attempt.
  func allowsNewAttempt(now: ServerInstant) -> Bool {
    failedAt.map { now >= $0 + Self.failureSpan } ?? false
  }

  /// Whether the download should go on by itself.
  func isRetryDue(now: ServerInstant) -> Bool {
    guard let failedAt, retries < Self.maxRetries else { return false }
    return now >= failedAt + Self.failureSpan * (1 + retries * retries)
  }

  mutating func noteFailure(now: ServerInstant) { failedAt = now }

  mutating func noteRetry() {
    retries += 1
    failedAt = nil
  }
}

/// Says which episodes leave the cache.
struct EvictionPolicy {
  let capacityBytes: Int

  /// Those that were used longest ago go first, and none that a room is using. A download counts at
  /// its full size. `fits` is false if the rest is still too much.
  func evictions(from files: [TrackID: CachedEpisode], inUse: () -> Set<TrackID>) -> (
    episodes: [TrackID], fits: Bool
  ) {
    func size(_ file: CachedEpisode) -> Int { max(file.bytes, file.total ?? 0) }
    var excess = files.values.reduce(0) { $0 + size($1) } - capacityBytes
    guard excess > 0 else { return ([], true) }
    let needed = inUse()
    var evicted: [TrackID] = []
    for (id, file) in files.sorted(by: { $0.value.used < $1.value.used })
    where excess > 0 && !needed.contains(id) {
      excess -= size(file)
      evicted.append(id)
    }
    return (evicted, excess <= 0)
  }
}
