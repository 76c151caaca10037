package import Core
import Feeds

/// The podcasts and their episodes. An episode stays when its feed stops listing it.
package struct PodcastCatalog: Sendable {
  package var podcasts: [String: Podcast] = [:]
  package private(set) var episodes: [TrackID: Episode] = [:]
  /// Each podcast's episodes, the newest first. For a serial, the newest is the last in its story.
  private var orders: [String: [TrackID]] = [:]

  package init() {}

  package func order(of podcast: String) -> [TrackID] { orders[podcast] ?? [] }

  /// Merges a feed's episodes into a podcast. `listed` is in the feed's order, which breaks ties
  /// between equal or missing dates. Returns the episodes that are new or changed, and those that
  /// no longer fit under `limit`.
  @discardableResult package mutating func merge(
    _ listed: [Episode], into podcast: String, limit: Int
  )
    -> (changed: Set<TrackID>, dropped: [TrackID])
  {
    var changed: Set<TrackID> = []
    var seen: Set<TrackID> = []
    let unique = listed.filter { seen.insert($0.id).inserted }
    for episode in unique {
      let old = episodes.updateValue(episode, forKey: episode.id)
      if old != episode { changed.insert(episode.id) }
    }
    let all = unique.map(\.id) + order(of: podcast).filter { !seen.contains($0) }
    let sorted = all.compactMap { episodes[$0] }.sorted { $0.item.recency > $1.item.recency }
    let dropped = sorted.dropFirst(limit).map(\.id)
    for id in dropped { episodes[id] = nil }
    let kept = Array(sorted.prefix(limit))
    orders[podcast] = (podcasts[podcast]?.isSerial == true ? Self.inStoryOrder(kept) : kept).map(
      \.id)
    return (changed.subtracting(dropped), dropped)
  }

  /// Sorts by season and number, the last first as in `byDate`. An episode without them follows the
  /// numbered one that came out before it.
  private static func inStoryOrder(_ byDate: [Episode]) -> [Episode] {
    var season = byDate.compactMap(\.item.season).min() ?? 1
    var latestNumbers: [Int: Int] = [:]
    var placed: [(place: (Int, Int, Int), episode: Episode)] = []
    var numbered: Set<[Int]> = []
    for episode in byDate.reversed() {
      season = episode.item.season ?? season
      let number = episode.item.number ?? latestNumbers[season] ?? 0
      latestNumbers[season] = number
      if episode.item.number != nil { numbered.insert([season, number]) }
      placed.append(((season, number, placed.count), episode))
    }
    // Numbers that start again without a new season would mix two stories.
    guard 3 * numbered.count >= 2 * byDate.count(where: { $0.item.number != nil }) else {
      return byDate
    }
    return placed.sorted { $0.place > $1.place }.map(\.episode)
  }

  /// Removes a podcast, and returns its episodes' ids.
  package mutating func remove(_ podcast: String) -> [TrackID] {
    podcasts[podcast] = nil
    let gone = orders.removeValue(forKey: podcast) ?? []
    for id in gone { episodes[id] = nil }
    return gone
  }

  /// The nearest episode that has audio. Forward is newer.
  package func neighbour(of id: TrackID, _ direction: Queue.Direction) throws(Refusal) -> TrackID {
    guard let order = episodes[id].map({ order(of: $0.podcast) }),
      let place = order.firstIndex(of: id)
    else {
      throw Refusal(.notAnEpisode, "What is playing is not an episode of a podcast.")
    }
    let beyond = direction == .forward ? order[..<place].reversed() : Array(order[(place + 1)...])
    if let found = beyond.first(where: { episodes[$0]?.item.audio != nil }) { return found }
    throw direction == .forward
      ? Refusal(.noNewerEpisode, "There is no newer episode.")
      : Refusal(.noOlderEpisode, "There is no older episode.")
  }
}

extension FeedItem {
  /// A whole season often has one date.
  fileprivate var recency: (Int, Int, Int) { (published ?? .min, season ?? 0, number ?? 0) }
}
