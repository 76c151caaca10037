import Core

/// Tracks grouped by one facet. Names that differ only in case or accents share a bucket.
struct Shelves {
  /// The tracks of one artist, album or genre.
  final class Shelf {
    let id: String
    let name: String
    let artist: String?
    let text: SearchText
    fileprivate let order: NaturalOrder
    fileprivate(set) var items: [LibraryIndex.Item] = []

    fileprivate init(id: String, name: String, artist: String?) {
      self.id = id
      self.name = name
      self.artist = artist
      text = SearchText([name, artist ?? ""])
      order = NaturalOrder(String(decoding: text.bytes, as: UTF8.self))
    }
  }

  private let facet: Facet
  private var byKey: [SearchText: Shelf] = [:]
  private(set) var sorted: [Shelf] = []

  init(_ facet: Facet, of items: [LibraryIndex.Item]) {
    self.facet = facet
    var byName: [String: Shelf] = [:]
    for item in items {
      let track = item.track
      for id in Self.ids(of: track, facet) {
        let shelf = byName[id] ?? shelf(id, first: track)
        byName[id] = shelf
        if shelf.items.last !== item { shelf.items.append(item) }
      }
    }
    sorted.sort { $0.order < $1.order }
  }

  /// The tracks in one bucket. An album's are ordered by disc and number, and any other's by path.
  func items(named name: String) -> [LibraryIndex.Item] {
    let items = byKey[SearchText(name)]?.items ?? []
    guard facet == .album else { return items }
    return items.sorted {
      ($0.track.disc ?? 1, $0.track.number ?? .max) < ($1.track.disc ?? 1, $1.track.number ?? .max)
    }
  }

  private mutating func shelf(_ id: String, first track: Track) -> Shelf {
    let key = SearchText(id)
    if let shelf = byKey[key] { return shelf }
    let shelf =
      facet == .album
      ? Shelf(id: id, name: track.album ?? "", artist: track.albumArtist ?? track.artists.first)
      : Shelf(id: id, name: id, artist: nil)
    byKey[key] = shelf
    sorted.append(shelf)
    return shelf
  }

  private static func ids(of track: Track, _ facet: Facet) -> [String] {
    switch facet {
    case .artist: track.artists + (track.albumArtist.map { [$0] } ?? [])
    case .album: track.albumID.map { [$0] } ?? []
    case .genre: track.genres
    }
  }
}

extension Group {
  init(_ shelf: Shelves.Shelf) {
    let sample = shelf.items.first { $0.file.value.track.hasCover } ?? shelf.items[0]
    let artist = shelf.artist.flatMap { artist in
      shelf.items.allSatisfy { ($0.track.albumArtist ?? $0.track.artists.first) == artist }
        ? artist : nil
    }
    self.init(
      id: shelf.id, name: shelf.name, count: shelf.items.count, sample: sample.track, artist: artist
    )
  }
}
