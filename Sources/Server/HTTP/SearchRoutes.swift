import Core
import Inputs
import Library
import Music
import Runtime
import Wire

/// One search through artists, albums, tracks, playlists, podcasts and stations.
@MainActor
struct SearchRoutes {
  private static let defaultLimit = 10

  let library: MusicLibrary
  let playlists: PlaylistRoutes
  let feeds: FeedRoutes
  let stations: Stations

  var all: [Route] { [Route("GET", "search", search)] }

  private func search(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    var filter = Filter()
    filter.query = call.query
    filter.stats = library.stats
    let page = Page(offset: 0, limit: try call.count("limit", in: 1...100) ?? Self.defaultLimit)
    let headings = playlists.playlists.headings
    let podcasts = feeds.sorted
    let radio = stations.all
    let names: [SearchResults.Kind: [String]] = [
      .playlists: headings.map(\.name), .podcasts: podcasts.map(\.title),
      .stations: radio.map(\.title),
    ]
    library.query(for: call.requester) { [filter] index in
      index.search(filter, andAmong: names, page: page)
    } then: { result in
      call.answer(
        result: result.map { found in
          func named(_ kind: SearchResults.Kind, _ json: (Int) -> JSON) -> JSON {
            Self.list(found.named[kind] ?? (0, []), json)
          }
          return [
            "query": JSON(found.query), "top": JSON(found.top?.rawValue),
            "artists": Self.list(found.artists, \.listing),
            "albums": Self.list(found.albums, \.albumListing),
            "tracks": Self.list(found.tracks) { $0.listing.marked(with: library.stats[$0.id]) },
            "playlists": named(.playlists) { playlists.listing(headings[$0], for: call) },
            "podcasts": named(.podcasts) { feeds.summary(podcasts[$0]) },
            "stations": named(.stations) { stations.track(radio[$0].id)?.summary ?? .null },
          ]
        })
    }
  }

  private nonisolated static func list<Item>(
    _ found: (total: Int, page: [Item]), _ json: (Item) -> JSON
  )
    -> JSON
  {
    ["total": JSON(found.total), "items": .array(found.page.map(json))]
  }
}
