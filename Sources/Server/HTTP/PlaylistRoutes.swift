import Core
import Library
import Music
import Rooms
import Runtime
import Transport
import Wire

/// Listing, importing, saving and exporting playlists.
@MainActor
struct PlaylistRoutes {
  /// Entries that were not found are listed up to here, and only counted beyond.
  private static let maxMissesListed = 1000

  let library: MusicLibrary
  let playlists: Playlists

  var all: [Route] {
    [
      Route("GET", "playlists", list),
      Route("POST", "playlists", .file(check: checkImport, `import`)),
      Route("GET", "playlists/*", show), Route("GET", "playlists/*/m3u8", export),
      Route("DELETE", "playlists/*", delete), Route("POST", "rooms/*/playlists", saveQueue),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    let found = playlists.listing(try call.page())
    let listed = found.page.map { ["id": JSON($0), "name": JSON($1), "count": JSON($2)] as JSON }
    call.answer(["total": JSON(found.total), "playlists": .array(listed)])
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
      owner: rooms?.min { $0.text < $1.text }, for: call.requester,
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
        let tracks = page.of(playlist.tracks).compactMap { library.catalog[$0]?.track.briefListing }
        let total = JSON(playlist.tracks.count)
        let summary = Self.summary(playlist, shown, missCount: misses.count)
        call.answer(summary.merged(with: ["total": total, "tracks": .array(tracks)]))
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

  /// Uploads are left out, as they belong to one room and a playlist to all.
  private func saveQueue(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try caller.require(.dj, to: "save the queue")
    let name = try call.displayName()
    let queued = room.queue.entries.map(\.track)
    let tracks = queued.filter { library.catalog[$0].map { $0.owner == nil } ?? false }
    guard !tracks.isEmpty else {
      throw Refusal(.emptyQueue, "The queue holds no library tracks to save.")
    }
    let playlist = try playlists.create(
      named: name ?? room.model.name, owner: room.id, tracks: tracks)
    call.answerWhenSaved(
      Self.summary(playlist, [], missCount: 0).merged(with: [
        "uploadsLeftOut": JSON(queued.count - tracks.count)
      ])
    )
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
    ]
  }
}
