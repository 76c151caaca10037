import Core

/// An album or a track, as filters and orders see it.
protocol Sortable {
  var year: Int? { get }
  var artistOrder: NaturalOrder { get }
  func figures(in stats: LibraryStats) -> TrackStats
  func isFavourite(in stats: LibraryStats) -> Bool
}

extension LibraryIndex.Item: Sortable {
  var year: Int? { file.value.track.year }
  var artistOrder: NaturalOrder { FacetIndex.sortKey(ofArtist: file.value.track.artists.first) }
  func figures(in stats: LibraryStats) -> TrackStats { stats[file.value.track.id] }
  func isFavourite(in stats: LibraryStats) -> Bool { figures(in: stats).isFavourite }
}

extension FacetIndex.Bucket: Sortable {
  var year: Int? { items.lazy.compactMap(\.year).first }

  func figures(in stats: LibraryStats) -> TrackStats {
    if let figures, figures.revision == stats.revision { return figures.sum }
    let sum = items.reduce(into: TrackStats()) { $0.include($1.figures(in: stats)) }
    figures = (stats.revision, sum)
    return sum
  }

  func isFavourite(in stats: LibraryStats) -> Bool { figures(in: stats).isOnFavouriteAlbum }
}

extension Filter {
  /// Applies `onlyFavourites` and `order`. Equal elements keep the order that they came in.
  func arranged<Element: Sortable>(_ all: [Element]) -> [Element] {
    let chosen = onlyFavourites ? all.filter { $0.isFavourite(in: stats) } : all
    /// Leaves out the elements that have no key.
    func sorted<Key: Comparable>(by key: (Element) -> Key?) -> [Element] {
      chosen.compactMap { element in key(element).map { ($0, element) } }.sorted { $0.0 < $1.0 }
        .map(\.1)
    }
    func ifPlayed(_ figure: (TrackStats) -> Int) -> [Element] {
      sorted { element -> Int? in
        let figures = element.figures(in: stats)
        return figures.plays > 0 ? 0 &- figure(figures) : nil
      }
    }
    switch order {
    case nil: return chosen
    case .random: return chosen.shuffled()
    case .artist: return sorted(by: \.artistOrder)
    case .year: return sorted { 0 &- ($0.year ?? 0) }
    case .added: return sorted { 0 &- $0.figures(in: stats).added }
    case .played: return ifPlayed(\.lastPlayed)
    case .plays: return ifPlayed(\.plays)
    }
  }
}
