package import Core

/// The results of one search through everything that can be played.
package struct SearchResults: Sendable {
  /// The kinds of result. Of several exact names, the earliest kind is the top result.
  package enum Kind: String, CaseIterable, Sendable {
    case artists, albums, playlists, podcasts, stations, tracks
  }

  /// The query as it was understood, which differs from the given one if that had a typo.
  package var query: String
  /// The kind whose first result fits best. Nil if there is none.
  package var top: Kind?
  package var artists: (total: Int, page: [Group])
  package var albums: (total: Int, page: [Group])
  package var tracks: (total: Int, page: [Track])
  /// For the kinds that were given as names: the indexes of those that match.
  package var named: [Kind: (total: Int, page: [Int])] = [:]
}

extension LibraryIndex {
  /// `names` are those of the things that the index does not hold, such as playlists. A query that
  /// finds nothing is tried again with its typos corrected.
  package mutating func search(
    _ filter: Filter, andAmong names: [SearchResults.Kind: [String]], page: Page
  ) -> SearchResults {
    let texts = names.mapValues { $0.map { SearchText($0) } }
    let results = find(filter, andAmong: texts, page: page)
    guard results.top == nil else { return results }
    let query = SearchQuery(filter.query)
    var others = TextIndex()
    for text in texts.values.joined() {
      _ = others.append(name: text, credits: SearchText(""), rest: SearchText(""))
    }
    guard let meant = correction(of: query) ?? others.correction(of: query.words) else {
      return results
    }
    var corrected = filter
    corrected.query = meant
    return find(corrected, andAmong: texts, page: page)
  }

  private mutating func find(
    _ filter: Filter, andAmong texts: [SearchResults.Kind: [SearchText]], page: Page
  ) -> SearchResults {
    let query = SearchQuery(filter.query)
    var results = SearchResults(
      query: filter.query, artists: groups(.artist, filter, page: page),
      albums: groups(.album, filter, page: page), tracks: tracks(filter, page: page))
    var firstNames: [SearchResults.Kind: SearchText] = [:]
    firstNames[.artists] = results.artists.page.first.map { SearchText($0.name) }
    firstNames[.albums] = results.albums.page.first.map { SearchText($0.name) }
    firstNames[.tracks] = results.tracks.page.first.map { SearchText($0.title) }
    for (kind, names) in texts {
      let matches = query.ranked(names.indices.filter { names[$0].matches(query.words) }) {
        names[$0]
      }
      results.named[kind] = (matches.count, Array(page.of(matches)))
      firstNames[kind] = matches.first.map { names[$0] }
    }
    let fits = SearchResults.Kind.allCases.compactMap { kind in
      firstNames[kind].map { (kind: kind, fit: query.fit(of: $0)) }
    }
    results.top = fits.min { $0.fit < $1.fit }?.kind
    return results
  }
}
