package import Core

/// A tag by which tracks can be grouped.
package enum Facet: String, CaseIterable, Sendable {
  case genre, artist, album
}

/// An order for albums or tracks, other than the usual one.
package enum SortOrder: String, CaseIterable, Sendable {
  case artist, random
  /// These have the newest or the most first. `played` and `plays` leave out what was never played.
  case year, added, played, plays
}

/// The conditions of a search or a listing.
package struct Filter: Sendable {
  package var query = ""
  /// An artist's or a genre's name, or an album's id.
  package var names: [Facet: String] = [:]
  /// Tracks anywhere below this folder. Empty for all.
  package var folder = ""
  /// These two apply to albums and to tracks.
  package var onlyFavourites = false
  package var order: SortOrder?
  /// What favourites and the orders by date and by plays go by.
  package var stats = LibraryStats()

  package init() {}

  var isNarrowed: Bool { !names.isEmpty || !folder.isEmpty }
  var folderPrefix: String { folder.isEmpty || folder.hasSuffix("/") ? folder : folder + "/" }
}

/// A window into a list of results.
package struct Page: Sendable {
  private let offset: Int
  private let limit: Int

  package init(offset: Int, limit: Int) {
    self.offset = offset
    self.limit = limit
  }

  package func of<Element>(_ all: [Element]) -> ArraySlice<Element> {
    all.dropFirst(offset).prefix(limit)
  }
}

/// An artist, an album, a genre or a folder.
package struct Group: Sendable {
  /// The value that selects the group in a filter.
  package let id: String
  package let name: String
  package let count: Int
  /// One of the group's tracks, with a cover if any has one.
  package let sample: Track
  /// An album's artist. Nil if the tracks have different artists and no album artist.
  package var artist: String?
  /// An album's length, and whether it is a favourite.
  package var seconds = 0.0
  package var isFavourite = false
}
