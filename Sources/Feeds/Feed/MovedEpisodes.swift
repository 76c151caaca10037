import Addresses
import Core

/// Recognises episodes whose GUIDs have changed, as they do when a show moves to a new host.
struct MovedEpisodes {
  /// A loose likeness may be chance, but a move changes many episodes at once.
  private static let minLooseMatches = 2
  /// A new host may put the dates in another time zone, or keep only the day.
  private static let maxDateShift = 86_400

  private let items: [FeedItem]
  private var known: [FeedItem]
  private var matches: [Int: String] = [:]

  /// For indices of `items`, the keys of the `known` episodes that they are.
  static func matches(for items: [FeedItem], among known: [FeedItem]) -> [Int: String] {
    guard !items.isEmpty, !known.isEmpty else { return [:] }
    var search = MovedEpisodes(items: items, known: known)
    search.match { item in item.published.map { "\($0) \(item.plainTitle)" } }
    search.match { item in item.published.map { "\($0) \(item.plainTitle) \(item.fileName ?? "")" }
    }
    let certain = search.matches
    // A feed that lists only today's bulletins repeats their titles a day later.
    let dates = known.compactMap(\.published)
    let hasArchive = (dates.max() ?? 0) - (dates.min() ?? 0) >= maxDateShift
    search.match(by: \.plainTitle) { new, old in
      guard let first = new.published, let second = old.published else {
        return new.isRehosted(old)
      }
      let isShifted = abs(first - second) <= maxDateShift && (hasArchive || new.host != old.host)
      return isShifted || new.isRehosted(old)
    }
    search.match(by: { $0.published?.description }, if: { $0.isRehosted($1) })
    if hasArchive {
      search.matchIfMostAgree(by: \.plainTitle)
      search.matchIfMostAgree { $0.published?.description }
    }
    return search.matches.count >= minLooseMatches ? search.matches : certain
  }

  /// One trait is enough if it pairs up most of a show, as when an import has reset every date.
  private mutating func matchIfMostAgree(by trait: (FeedItem) -> String?) {
    var trial = self
    trial.match(by: trait)
    let gained = trial.matches.count - matches.count
    if gained > Self.minLooseMatches, 2 * gained > known.count { self = trial }
  }

  /// Pairs the items and episodes that alone have some `trait`.
  private mutating func match(
    by trait: (FeedItem) -> String?, if agree: (FeedItem, FeedItem) -> Bool = { _, _ in true }
  ) {
    let old = Dictionary(grouping: known, by: trait)
    let new = Dictionary(grouping: items.indices.filter { matches[$0] == nil }) { trait(items[$0]) }
    for (value, indices) in new where value?.isEmpty == false && indices.count == 1 {
      guard let same = old[value], same.count == 1, agree(items[indices[0]], same[0]) else {
        continue
      }
      matches[indices[0]] = same[0].key
    }
    let taken = Set(matches.values)
    known.removeAll { taken.contains($0.key) }
  }
}

extension FeedItem {
  /// Hosts differ in how they write quotes, dashes and capitals.
  package var plainTitle: String { title.lowercased().filter { $0.isLetter || $0.isNumber } }

  fileprivate var fileName: Substring? {
    audio.flatMap { HTTPURL($0.utf8) }?.path.split(separator: "/").last
  }

  /// Of the audio, behind any trackers.
  fileprivate var host: Substring? {
    audio.map { EpisodeKeys.identity(of: $0).prefix { $0 != "/" } }
  }

  /// The audio is on another host, but has the same name or length.
  fileprivate func isRehosted(_ old: FeedItem) -> Bool {
    guard let host, let oldHost = old.host, host != oldHost else { return false }
    return fileName == old.fileName || abs((duration - old.duration).seconds ?? .infinity) <= 2
  }
}
