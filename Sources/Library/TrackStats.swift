package import Core

/// What people have done with a track of the library. Dates are seconds since 1970.
package struct TrackStats: Equatable, Sendable {
  package var added = 0
  package var plays = 0
  package var lastPlayed = 0
  package var isFavourite = false
  /// An album's id can change when its files move, so its tracks carry the mark.
  package var isOnFavouriteAlbum = false

  package init() {}

  /// An album's figures are its tracks' together.
  mutating func include(_ other: TrackStats) {
    added = max(added, other.added)
    plays &+= other.plays
    lastPlayed = max(lastPlayed, other.lastPlayed)
    isOnFavouriteAlbum = isOnFavouriteAlbum || other.isOnFavouriteAlbum
  }
}

/// Every track's figures.
package struct LibraryStats: Sendable {
  private var byTrack: [TrackID: TrackStats] = [:]
  /// Rises with each change, so that sums of the figures can be kept until then.
  private(set) var revision = 0

  package init() {}

  package subscript(id: TrackID) -> TrackStats {
    get { byTrack[id] ?? TrackStats() }
    set {
      byTrack[id] = newValue
      revision += 1
    }
  }
}
