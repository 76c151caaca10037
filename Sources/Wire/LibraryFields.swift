package import Core

/// The bodies of the calls that change playlists and favourites.
extension Fields {
  package func playlistSource() throws(Refusal) -> PlaylistSource {
    if let tracks = try strings("tracks") { return .tracks(tracks.map(TrackID.init)) }
    let named = try read("from", expecting: #""queue" or "history""#) { value in
      Self.text(value).flatMap { ["queue": PlaylistSource.queue, "history": .history][$0] }
    }
    return named ?? .queue
  }

  package func playlistEdit() throws(Refusal) -> PlaylistEdit {
    func places(_ name: String) throws(Refusal) -> [Int]? { try counts(name)?.map { Int($0) } }
    var changes: [PlaylistEdit.Change] = []
    if let tracks = try strings("add") {
      changes.append(.add(tracks.map(TrackID.init), at: try places("at")))
    }
    if let removed = try places("remove") { changes.append(.remove(removed)) }
    if let moved = try places("move") {
      changes.append(.move(moved, before: Int(try required("before", count))))
    }
    guard changes.count <= 1 else {
      throw Refusal(.invalidField, #"An edit takes only one of "add", "remove" and "move"."#)
    }
    return PlaylistEdit(
      name: try displayName(), change: changes.first, version: try string("version"))
  }

  package func favourite() throws(Refusal) -> (subject: Favourite, isFavourite: Bool) {
    let isFavourite = try bool("favourite") ?? true
    switch (try string("track"), try string("album")) {
    case (let track?, nil): return (.track(TrackID(track)), isFavourite)
    case (nil, let album?): return (.album(album), isFavourite)
    default: throw Refusal(.invalidField, #"A favourite needs either "track" or "album"."#)
    }
  }
}
