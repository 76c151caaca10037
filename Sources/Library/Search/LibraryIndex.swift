package import Core
import Media

/// The listed tracks, sorted and grouped for searching and browsing. One thread owns it.
package struct LibraryIndex {
  /// One indexed track.
  final class Item {
    var file: SharedFile
    let order: NaturalOrder
    var isCurrent = true
    /// The item's index in `textIndex`, and also in `items` once those are sorted.
    var place: Int

    init(_ file: SharedFile, addingTo textIndex: inout TextIndex) {
      let track = file.value.track
      let others = [track.album, track.albumArtist, track.path].compactMap(\.self) + track.genres
      place = textIndex.append(
        name: SearchText(track.title), credits: SearchText(track.artists), rest: SearchText(others))
      self.file = file
      order = NaturalOrder(track.path)
    }

    var track: Track { file.value.track }
    /// Orders the tracks that share a file.
    var start: MediaTime { file.value.range.start }
  }

  private var byID: [TrackID: Item] = [:]
  /// In order of path once `sortIfNeeded` has run.
  private var items: [Item] = []
  private var textIndex = TextIndex()
  private var isSorted = true
  private var facetIndexes: [Facet: FacetIndex] = [:]
  private var matcher: PathMatcher?

  package init() {}

  package mutating func update(_ files: [SharedFile]) {
    for file in files {
      let track = file.value.track
      let old = byID[file.value.track.id]
      if let old, file.value.isListed, old.file.value.isIndexedLike(file.value) {
        old.file = file
        continue
      }
      guard old != nil || file.value.isListed else { continue }
      old?.isCurrent = false
      let item = file.value.isListed ? Item(file, addingTo: &textIndex) : nil
      byID[track.id] = item
      if let item { items.append(item) }
      isSorted = false
      facetIndexes = [:]
      matcher = nil
    }
    if items.count > 2 * byID.count { sortIfNeeded() }
  }

  /// Does the sorting and grouping that the next queries would otherwise wait for.
  package mutating func prepare() {
    for facet in Facet.allCases { _ = facetIndex(of: facet) }
  }

  package mutating func tracks(_ filter: Filter, page: Page) -> (total: Int, page: [Track]) {
    sortIfNeeded()
    let places = filter.isNarrowed ? candidates(for: filter).map(\.place) : Array(items.indices)
    let query = SearchQuery(filter.query)
    let matches = exactFirst(textIndex.find(query.words, among: places), for: query)
    guard filter.onlyFavourites || filter.order != nil else {
      return (matches.count, page.of(matches).map { items[$0].track })
    }
    let found = filter.arranged(matches.map { items[$0] })
    return (found.count, page.of(found).map(\.track))
  }

  /// What was probably meant by a query that finds no track.
  mutating func correction(of query: SearchQuery) -> String? {
    sortIfNeeded()
    return textIndex.correction(of: query.words)
  }

  package mutating func files(_ filter: Filter) -> [SharedFile] {
    candidates(for: filter).map(\.file)
  }

  /// The artists, albums or genres of the tracks that pass `filter`. The filter's query is matched
  /// against the groups' names.
  package mutating func groups(_ facet: Facet, _ filter: Filter, page: Page) -> (
    total: Int, page: [Group]
  ) {
    let query = SearchQuery(filter.query)
    let all =
      filter.isNarrowed ? FacetIndex(facet, of: candidates(for: filter)) : facetIndex(of: facet)
    let matches = query.ranked(all.buckets(matching: query.words), by: \.nameText)
    let found = facet == .album ? filter.arranged(matches) : matches
    return (found.count, page.of(found).map { Group($0, of: facet, stats: filter.stats) })
  }

  /// The folders directly inside `filter.folder`.
  package mutating func folders(_ filter: Filter, page: Page) -> (total: Int, page: [Group]) {
    let depth = filter.folderPrefix.utf8.count
    var names: [String] = []
    var found: [String: (first: Item, count: Int)] = [:]
    for item in candidates(for: filter) {
      let rest = item.file.value.track.path.utf8.dropFirst(depth)
      guard let end = rest.firstIndex(of: UInt8(ascii: "/")) else { continue }
      let name = String(decoding: rest[..<end], as: UTF8.self)
      if found[name] == nil { names.append(name) }
      found[name, default: (item, 0)].count += 1
    }
    let words = SearchText.words(of: filter.query)
    if !words.isEmpty { names.removeAll { !SearchText($0).matches(words) } }
    let groups = page.of(names).compactMap { name in
      found[name].map {
        Group(id: filter.folderPrefix + name, name: name, count: $0.count, sample: $0.first.track)
      }
    }
    return (names.count, groups)
  }

  /// Matches a playlist's entries with tracks. `base` is the playlist's folder, if that is known.
  package mutating func resolve(_ playlist: PlaylistFile, base: String?) -> Resolution {
    sortIfNeeded()
    let matcher = self.matcher ?? PathMatcher(items.map(\.file))
    self.matcher = matcher
    return matcher.resolve(playlist, base: base)
  }

  /// Moves to the front the tracks that have just the query's title, then those of an album and of an
  /// artist with just that name.
  private mutating func exactFirst(_ matches: [Int], for query: SearchQuery) -> [Int] {
    guard !query.words.isEmpty, matches.count > 1 else { return matches }
    var exact = matches.filter {
      textIndex.isNamed(query.whole, at: $0) || textIndex.isNamed(query.withArticle, at: $0)
    }
    for facet in [Facet.album, .artist] {
      let index = facetIndex(of: facet)
      for bucket in index.buckets(matching: query.words)
      where query.fit(of: bucket.nameText) == .exact {
        exact += index.items(named: bucket.id).map(\.place)
      }
    }
    guard !exact.isEmpty else { return matches }
    var isWaiting = [Bool](repeating: false, count: items.count)
    for place in matches { isWaiting[place] = true }
    var ordered: [Int] = []
    for place in exact + matches where isWaiting[place] {
      isWaiting[place] = false
      ordered.append(place)
    }
    return ordered
  }

  private mutating func sortIfNeeded() {
    guard !isSorted else { return }
    isSorted = true
    items.removeAll { !$0.isCurrent }
    items.sort { $0.order == $1.order ? $0.start < $1.start : $0.order < $1.order }
    textIndex = textIndex.rearranged(items.map(\.place))
    for (place, item) in items.enumerated() { item.place = place }
  }

  private mutating func facetIndex(of facet: Facet) -> FacetIndex {
    sortIfNeeded()
    let built = facetIndexes[facet] ?? FacetIndex(facet, of: items)
    facetIndexes[facet] = built
    return built
  }

  private mutating func candidates(for filter: Filter) -> [Item] {
    sortIfNeeded()
    var found: [Item]?
    for facet in Facet.allCases {
      guard let name = filter.names[facet] else { continue }
      let bucket = facetIndex(of: facet).items(named: name)
      let allowed = found.map { Set($0.map(ObjectIdentifier.init)) }
      found = bucket.filter { allowed?.contains(ObjectIdentifier($0)) ?? true }
    }
    let prefix = filter.folderPrefix.utf8
    guard !prefix.isEmpty else { return found ?? items }
    return (found ?? items).filter { $0.file.value.track.path.utf8.starts(with: prefix) }
  }
}

extension LibraryFile {
  /// Whether the two files would be sorted, grouped and found alike.
  package func isIndexedLike(_ other: LibraryFile) -> Bool {
    var track = track
    track.duration = other.track.duration
    track.hasCover = other.track.hasCover
    track.pictureKey = other.track.pictureKey
    track.isAnalysed = other.track.isAnalysed
    return track == other.track && folder == other.folder && filing == other.filing
      && section == other.section
  }
}
