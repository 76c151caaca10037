import Core
import Media

/// Tracks grouped by one facet. Names that differ only in case or accents share a bucket, and so do an
/// artist's names that have one MusicBrainz id.
struct FacetIndex {
  /// The tracks of one artist, album or genre.
  final class Bucket {
    fileprivate(set) var id: String
    let name: String
    let artist: String?
    /// The name alone, and with the artist.
    let nameText: SearchText
    let text: SearchText
    lazy var artistOrder = FacetIndex.sortKey(ofArtist: artist)
    /// Its tracks' figures together, and the revision of the figures that they were added up from.
    var figures: (revision: Int, sum: TrackStats)?
    fileprivate var sortName: String?
    fileprivate var musicBrainzID: String?
    fileprivate(set) var items: [LibraryIndex.Item] = []

    fileprivate init(id: String, name: String, artist: String?) {
      self.id = id
      self.name = name
      self.artist = artist
      nameText = SearchText(name)
      text = SearchText([name, artist ?? ""])
    }
  }

  /// A name sorts without these in front, unless a tag says how to sort it.
  private static let articles = [
    "the ", "a ", "an ", "le ", "la ", "les ", "l'", "l’", "el ", "los ", "las ", "der ", "die ",
    "das ",
    "il ",
  ]

  private let facet: Facet
  /// Several artists may have one name.
  private var byKey: [SearchText: [Bucket]] = [:]
  private var byMusicBrainzID: [String: Bucket] = [:]
  private var sorted: [Bucket] = []
  /// Of each of the sorted buckets' texts.
  private var trigrams: [Trigrams] = []

  /// `items` are in order of path.
  init(_ facet: Facet, of items: [LibraryIndex.Item]) {
    self.facet = facet
    var byCredit: [Filing.Credit: Bucket] = [:]
    for item in items {
      for credit in Self.credits(of: item.file.value, facet) {
        let bucket = byCredit[credit] ?? bucket(for: credit, first: item.track)
        byCredit[credit] = bucket
        if bucket.items.last !== item { bucket.items.append(item) }
      }
    }
    for bucket in sorted where byKey[Self.key(bucket.id)]?.count != 1 {
      bucket.id += " " + (bucket.musicBrainzID ?? "")
      byKey[Self.key(bucket.id)] = [bucket]
    }
    sorted = sorted.map { (order: order(of: $0), bucket: $0) }.sorted { $0.order < $1.order }.map(
      \.bucket)
    trigrams = sorted.map { Trigrams($0.text.bytes) }
  }

  /// The buckets whose names or artists match, in order.
  func buckets(matching words: [SearchText]) -> [Bucket] {
    let needed = Trigrams(of: words)
    return sorted.indices.filter { trigrams[$0].mayHold(needed) && sorted[$0].text.matches(words) }
      .map { sorted[$0] }
  }

  /// The tracks under one name. An album's are ordered by disc, side and number, and any other's by path.
  func items(named name: String) -> [LibraryIndex.Item] {
    let buckets = byKey[Self.key(name)] ?? []
    guard buckets.count == 1 else {
      return buckets.flatMap(\.items).grouped(by: \.place).map { $0[0] }.sorted {
        $0.place < $1.place
      }
    }
    guard facet == .album else { return buckets[0].items }
    func place(_ track: Track) -> (Int, String, Int) {
      (track.disc ?? 1, track.side ?? "", track.number ?? (track.side == nil ? .max : 0))
    }
    return buckets[0].items.sorted { place($0.track) < place($1.track) }
  }

  private mutating func bucket(for credit: Filing.Credit, first track: Track) -> Bucket {
    let key = Self.key(credit.name)
    let namesakes = byKey[key] ?? []
    let isAlbum = facet == .album
    let known = credit.id.flatMap { byMusicBrainzID[$0] }
    let namesake = namesakes.first { credit.id == nil || $0.musicBrainzID == nil }
    let found =
      known ?? namesake
      ?? Bucket(
        id: credit.name, name: isAlbum ? track.album ?? "" : credit.name,
        artist: isAlbum ? track.albumArtist ?? track.artists.first : nil)
    if found.items.isEmpty { sorted.append(found) }
    if !namesakes.contains(where: { $0 === found }) { byKey[key] = namesakes + [found] }
    if let id = credit.id {
      found.musicBrainzID = id
      byMusicBrainzID[id] = found
    }
    found.sortName = found.sortName ?? credit.sortName
    return found
  }

  private func order(of bucket: Bucket) -> (NaturalOrder, Int) {
    let name = bucket.sortName ?? (facet == .genre ? bucket.name : Self.withoutArticle(bucket.name))
    return (Self.sortKey(of: [name, bucket.artist ?? ""]), bucket.items[0].track.year ?? 0)
  }

  static func sortKey(ofArtist name: String?) -> NaturalOrder {
    sortKey(of: [withoutArticle(name ?? "")])
  }

  private static func sortKey(of names: [String]) -> NaturalOrder {
    NaturalOrder(String(decoding: SearchText(names).bytes, as: UTF8.self))
  }

  /// "Reeds, The" is "The Reeds".
  private static func key(_ name: String) -> SearchText {
    SearchText(name.hasSuffix(", The") ? "The " + name.dropLast(", The".count) : name)
  }

  private static func withoutArticle(_ name: String) -> String {
    let start = name.prefix(4).lowercased()
    guard let article = articles.first(where: start.hasPrefix), name.count > article.count else {
      return name
    }
    return String(name.dropFirst(article.count))
  }

  /// For an album, the name is its id.
  private static func credits(of file: LibraryFile, _ facet: Facet) -> [Filing.Credit] {
    switch facet {
    case .artist: file.filing.credits.isEmpty ? file.track.plainCredits : file.filing.credits
    case .album:
      file.track.albumID.map { [Filing.Credit(name: $0, sortName: file.filing.albumSort)] } ?? []
    case .genre: file.track.genres.map { Filing.Credit(name: $0) }
    }
  }
}

extension Group {
  init(_ bucket: FacetIndex.Bucket, of facet: Facet, stats: LibraryStats) {
    let sample = bucket.items.first { $0.file.value.track.hasCover } ?? bucket.items[0]
    let artist = bucket.artist.flatMap { artist in
      bucket.items.allSatisfy { ($0.track.albumArtist ?? $0.track.artists.first) == artist }
        ? artist : nil
    }
    self.init(
      id: bucket.id, name: bucket.name, count: bucket.items.count, sample: sample.track,
      artist: artist
    )
    guard facet == .album else { return }
    seconds = bucket.items.reduce(0) { $0 + ($1.track.duration.seconds ?? 0) }
    isFavourite = bucket.isFavourite(in: stats)
  }
}
