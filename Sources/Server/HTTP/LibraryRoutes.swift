import Core
import Library
import Music
import Runtime
import Wire

/// Browsing, favourites and scanning.
@MainActor
struct LibraryRoutes {
  let library: MusicLibrary
  let scans: Scans

  var all: [Route] {
    let groups = Facet.allCases.map { facet in
      Route("GET", facet.rawValue + "s") { call throws(Refusal) in
        try listGroups(call, as: facet.rawValue + "s") { $0.groups(facet, $1, page: $2) }
      }
    }
    return groups + [
      Route("GET", "tracks", listTracks), Route("GET", "library", showStatus),
      Route("GET", "library/skipped", listSkipped), Route("POST", "library/scan", rescan),
      Route("POST", "favourites", setFavourite),
      Route("GET", "folders") { call throws(Refusal) in
        try listGroups(call, as: "folders") { $0.folders($1, page: $2) }
      },
    ]
  }

  private var progress: JSON {
    ["scanning": JSON(scans.isScanning), "pending": JSON(library.analyser.pending)]
  }

  private func listTracks(_ call: Call) throws(Refusal) {
    let filter = try filter(of: call)
    let page = try call.page()
    // The progress is read first, so a list from before a scan's end is never called complete.
    let progress = progress
    library.query(
      for: call.requester,
      { index in
        let found = index.tracks(filter, page: page)
        let tracks = JSON.array(found.page.map { $0.listing.marked(with: filter.stats[$0.id]) })
        return JSON.encoded(
          progress.merged(with: ["total": JSON(found.total), "tracks": tracks]).bytes)
      }, then: call.answer(result:))
  }

  private func listGroups(
    _ call: Call, as name: String,
    find: @escaping @Sendable (inout LibraryIndex, Filter, Page) -> (total: Int, page: [Group])
  ) throws(Refusal) {
    let filter = try filter(of: call)
    let page = try call.page()
    library.query(
      for: call.requester,
      { index in
        let found = find(&index, filter, page)
        let groups = found.page.map(name == "albums" ? \.albumListing : \.listing)
        return ["total": JSON(found.total), name: .array(groups)]
      }, then: call.answer(result:))
  }

  private func showStatus(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    call.answer(
      progress.merged(with: [
        "total": JSON(library.catalog.listedCount), "filesSeen": JSON(scans.filesSeen),
        "skipped": JSON(library.skippedCount),
      ]))
  }

  private func listSkipped(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkEditing()
    let page = try call.page()
    library.query(
      for: call.requester,
      { [skips = library.skips] _ in
        let all = skips.values.filter { $0.reason != nil }.sorted { $0.name < $1.name }
        let listed = page.of(all).map {
          ["path": JSON($0.name), "reason": JSON($0.reason)] as JSON
        }
        return ["total": JSON(all.count), "skipped": .array(listed)]
      }, then: call.answer(result:))
  }

  private func setFavourite(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkEditing()
    let (subject, isFavourite) = try call.fields().favourite()
    try library.setFavourite(isFavourite, subject)
    call.answerWhenSaved([:])
  }

  private func rescan(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    scans.request()
    try showStatus(call)
  }

  private func filter(of call: Call) throws(Refusal) -> Filter {
    try call.libraryRights().checkBrowsing()
    var filter = Filter()
    filter.query = call.query
    filter.order = try call.choice("sort")
    filter.onlyFavourites = try call.count("favourite", in: 0...1) == 1
    filter.stats = library.stats
    filter.folder = call.text("folder") ?? ""
    for facet in Facet.allCases { filter.names[facet] = call.text(facet.rawValue) }
    return filter
  }
}

extension Group {
  var listing: JSON {
    ["id": JSON(id), "name": JSON(name), "count": JSON(count), "cover": sample.coverAddress]
  }

  var albumListing: JSON {
    listing.merged(with: [
      "artist": JSON(artist), "year": JSON(sample.year), "duration": JSON(seconds),
      "favourite": JSON(isFavourite),
    ])
  }
}

extension JSON {
  /// A track's JSON, with whether it is a favourite.
  func marked(with stats: TrackStats) -> JSON {
    merged(with: ["favourite": JSON(stats.isFavourite)])
  }
}
