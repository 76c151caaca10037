import Core

/// Tracks grouped by one facet. Names that differ only in case or accents share a bucket.
struct FacetIndex {
  /// The tracks of one artist, album or genre.
  final class Bucket {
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
  private var byKey: [SearchText: Bucket] = [:]
  private(set) var sorted: [Bucket] = []

  init(_ facet: Facet, of items: [LibraryIndex.Item]) {
    self.facet = facet
    var byName: [String: Bucket] = [:]
    for item in items {
      let track = item.track
      for id in Self.ids(of: track, facet) {
        let bucket = byName[id] ?? bucket(id, first: track)
        byName[id] = bucket
        if bucket.items.last !== item { bucket.items.append(item) }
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

  private mutating func bucket(_ id: String, first track: Track) -> Bucket {
    let key = SearchText(id)
    if let bucket = byKey[key] { return bucket }
    let bucket =
      facet == .album
      ? Bucket(id: id, name: track.album ?? "", artist: track.albumArtist ?? track.artists.first)
      : Bucket(id: id, name: id, artist: nil)
    byKey[key] = bucket
    sorted.append(bucket)
    return bucket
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
  init(_ bucket: FacetIndex.Bucket) {
    let sample = bucket.items.first { $0.file.value.track.hasCover } ?? bucket.items[0]
    let artist = bucket.artist.flatMap { artist in
      bucket.items.allSatisfy { ($0.track.albumArtist ?? $0.track.artists.first) == artist }
        ? artist : nil
    }
    self.init(
      id: bucket.id, name: bucket.name, count: bucket.items.count, sample: sample.track,
      artist: artist
    )
  }
}
