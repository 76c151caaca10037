import Core
import Library
import Music
import Rooms
import Runtime
import Transport
import Wire

/// Listing, importing, saving, editing and exporting playlists.
@MainActor
struct PlaylistRoutes {
  /// Entries that were not found are listed up to here, and only counted beyond.
  private static let maxMissesListed = 1000
  private static let tracksTriedForCover = 20

  let library: MusicLibrary
  let playlists: Playlists

  var all: [Route] {
    [
      Route("GET", "playlists", list),
      Route("POST", "playlists", .file(check: checkImport, `import`)),
      Route("GET", "playlists/*", show), Route("GET", "playlists/*/m3u8", export),
      Route("DELETE", "playlists/*", delete), Route("PATCH", "playlists/*", edit),
      Route("POST", "rooms/*/playlists", create),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    let all = playlists.headings
    let listed = try call.page().of(all).map { listing($0, for: call) }
    call.answer(["total": JSON(all.count), "playlists": .array(listed)])
  }

  func listing(_ heading: Playlists.Heading, for call: Call) -> JSON {
    [
      "id": JSON(heading.id), "name": JSON(heading.name),
      "count": JSON(heading.saved?.tracks.count),
      "cover": heading.saved.map(cover) ?? .null, "mayEdit": JSON(mayEdit(heading.id, call)),
    ]
  }

  private func cover(of playlist: Playlist) -> JSON {
    let tracks = playlist.tracks.prefix(Self.tracksTriedForCover).lazy.compactMap {
      library.catalog[$0]?.track
    }
    return tracks.first(where: \.hasCover)?.coverAddress ?? .null
  }

  private func mayEdit(_ id: String, _ call: Call) -> Bool {
    (try? playlists.allowsEditing(id, rooms: call.libraryRights().checkEditing())) ?? false
  }

  private func checkImport(_ call: Call, length: Int) throws(Refusal) {
    try call.libraryRights().checkEditing()
    guard length <= call.limits.playlistMegabytes << 20 else {
      throw Refusal(.tooLarge, "A playlist may be up to \(call.limits.playlistMegabytes) MiB.")
    }
  }

  private func `import`(_ call: Call) throws(Refusal) {
    let rooms = try call.libraryRights().checkEditing()
    let name = call.text("name")?.plainLine(limit: String.maxNameLength)
    playlists.import(
      call.exchange.request.body, name: name == "" ? nil : name,
      ifExists: try Self.clash(call), rooms: rooms, for: call.requester,
      then: handler(call) { call.answerWhenSaved(Self.summary($0, $1, missCount: $1.count)) })
  }

  private func show(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    let page = try call.page()
    let isDJ = try call.libraryRights().allowsEditing
    try playlists.open(
      call.arguments[0], for: call.requester,
      then: handler(call) { playlist, misses in
        // A file in the music folder may hold its owner's paths and passwords.
        let shown = call.isAdmin ? misses : isDJ ? misses.map(\.brief) : []
        let tracks = page.of(playlist.tracks).compactMap { id in
          library.catalog[id]?.track.briefListing.marked(with: library.stats[id])
        }
        let seconds = playlist.tracks.reduce(0) {
          $0 + (library.catalog[$1]?.track.duration.seconds ?? 0)
        }
        let summary = Self.summary(playlist, shown, missCount: misses.count)
        call.answer(
          summary.merged(with: [
            "total": JSON(playlist.tracks.count), "tracks": .array(tracks),
            "duration": JSON(seconds),
            "cover": cover(of: playlist), "mayEdit": JSON(mayEdit(playlist.id, call)),
          ]))
      })
  }

  private func export(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    try playlists.open(
      call.arguments[0], for: call.requester,
      then: handler(call) { playlist, _ in
        let files = playlist.tracks.compactMap { library.catalog[$0] }
        var response = HTTPResponse(
          Playlist.m3u8(named: playlist.name, files: files),
          type: "audio/x-mpegurl; charset=utf-8")
        response.headers.append(("Content-Disposition", "attachment; filename=\"playlist.m3u8\""))
        call.exchange.respond(response)
      })
  }

  private func delete(_ call: Call) throws(Refusal) {
    try playlists.delete(call.arguments[0], rooms: call.libraryRights().checkEditing())
    call.answerWhenSaved([:])
  }

  private func edit(_ call: Call) throws(Refusal) {
    let rooms = try call.libraryRights().checkEditing()
    let edit = try call.fields().playlistEdit()
    if case .add(let tracks, _) = edit.change { try checkInLibrary(tracks) }
    let playlist = try playlists.edit(
      call.arguments[0], edit, ifExists: Self.clash(call), rooms: rooms)
    call.answerWhenSaved(Self.summary(playlist, [], missCount: 0))
  }

  /// Uploads are left out, as they belong to one room and a playlist to all.
  private func create(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try caller.require(.dj, to: "save a playlist")
    let source = call.exchange.request.body.isEmpty ? .queue : try call.fields().playlistSource()
    let offered: [TrackID]
    switch source {
    case .queue: offered = room.queue.entries.filter { !$0.isFiller }.map(\.track)
    case .history: offered = room.model.queueScheduler.history.plays.map(\.entry.track)
    case .tracks(let tracks):
      try call.libraryRights().checkEditing()
      try checkInLibrary(tracks)
      offered = tracks
    }
    let tracks = offered.filter(isInLibrary)
    guard !tracks.isEmpty || source == .tracks([]) else {
      throw Refusal(
        .emptyQueue,
        source == .queue
          ? "The queue holds no library tracks that people chose."
          : "The history holds no library tracks.")
    }
    let playlist = try playlists.create(
      named: call.displayName() ?? room.model.name, owner: room.id, tracks: tracks,
      ifExists: Self.clash(call), rooms: call.libraryRights().checkEditing())
    call.answerWhenSaved(
      Self.summary(playlist, [], missCount: 0).merged(with: [
        "uploadsLeftOut": JSON(offered.count - tracks.count)
      ])
    )
  }

  private func isInLibrary(_ track: TrackID) -> Bool {
    library.catalog[track].map { $0.owner == nil } ?? false
  }

  private func checkInLibrary(_ tracks: [TrackID]) throws(Refusal) {
    if let other = tracks.first(where: { !isInLibrary($0) }) { throw Refusal(unknown: other) }
  }

  private static func clash(_ call: Call) throws(Refusal) -> NameClash {
    try call.choice("ifExists") ?? .keepBoth
  }

  private func handler(
    _ call: Call, _ use: @escaping @MainActor (Playlist, [Resolution.Miss]) -> Void
  )
    -> Playlists.Handler
  {
    {
      switch $0 {
      case .success(let (playlist, misses)): use(playlist, misses)
      case .failure(let refusal): call.exchange.respond(HTTPResponse(refusal))
      }
    }
  }

  private static func summary(_ playlist: Playlist, _ misses: [Resolution.Miss], missCount: Int)
    -> JSON
  {
    let listed = misses.prefix(maxMissesListed).map {
      ["line": JSON($0.line), "entry": JSON($0.entry), "reason": JSON($0.reason)] as JSON
    }
    return [
      "id": JSON(playlist.id), "name": JSON(playlist.name), "count": JSON(playlist.tracks.count),
      "notFoundCount": JSON(missCount), "notFound": .array(listed),
      "version": JSON(playlist.version),
    ]
  }
}
