import Core
import Library
import Music
import Rooms
import Wire

/// Stored playlists, which MPD knows by their names.
@MainActor
enum PlaylistCommands {
  static let all = [
    Command("listplaylists", 0...0, reply: names), Command("listplaylist", 1...2, later: show),
    Command("listplaylistinfo", 1...2, later: show), Command("load", 1...3, .steering, later: load),
    Command("save", 1...2, act: save), Command("rm", 1...1, act: delete),
    Command("rename", 2...2, act: rename), Command("playlistadd", 2...3, act: add),
    Command("playlistclear", 1...1, act: remove), Command("playlistdelete", 2...2, act: remove),
    Command("playlistmove", 3...3, act: move),
    Command("searchaddpl", 2...Int.max, .steering, later: addFound),
  ]

  private static func names(_ call: Call) throws(Refusal) -> Reply {
    try call.libraryRights.checkBrowsing()
    return Reply(each: call.service.playlists.headings) { $1.field("playlist", $0.name) }
  }

  /// The playlist that a command's first argument names. Of two with one name, the room's own counts.
  private static func heading(_ call: Call) throws(Refusal) -> Playlists.Heading {
    try call.libraryRights.checkBrowsing()
    let named = call.service.playlists.headings.filter { $0.name == call.arguments[0] }
    guard let heading = named.first(where: { $0.saved?.owner == call.room.id }) ?? named.first
    else {
      throw Refusal(.unknownPlaylist, "No such playlist")
    }
    return heading
  }

  /// Answers with what `reply` makes of the tracks that the second argument selects.
  private static func open(
    _ call: Call, then finish: @escaping Command.Finish,
    reply: @escaping @MainActor ([TrackID]) throws(Refusal) -> Reply
  ) throws(Refusal) {
    try call.service.playlists.open(heading(call).id, for: call.requester) { opened in
      finish(
        Result { () throws(Refusal) in
          let tracks = try opened.get().0.tracks
          return try reply(Array(tracks[MPDArgument.places(call.argument(1), among: tracks.count)]))
        })
    }
  }

  private static func show(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    let uri = call.addressing
    try open(call, then: finish) { tracks in
      Reply(each: tracks) {
        $1.song(call.name == "listplaylist" ? nil : call.room.track($0), at: uri($0))
      }
    }
  }

  private static func load(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    try open(call, then: finish) { tracks throws(Refusal) in
      try QueueEdits.enqueue(tracks.filter(call.room.offers), at: call.argument(2), call)
      return .empty
    }
  }

  /// As on the page, this leaves out autoplay's filler and what is not in the library.
  private static func save(_ call: Call) throws(Refusal) {
    let chosen = call.room.queue.entries.filter { !$0.isFiller }.map(\.track)
    let tracks = chosen.filter { isInLibrary($0, call) }
    switch call.argument(1) ?? "create" {
    case "create": try create(with: tracks, ifExists: .refuse, call)
    case "replace": try create(with: tracks, ifExists: .replace, call)
    case "append": try edit(PlaylistEdit(change: .add(tracks, at: nil)), call)
    default: throw Refusal(.invalidField, "The mode must be create, append or replace.")
    }
  }

  private static func delete(_ call: Call) throws(Refusal) {
    try call.service.playlists.delete(heading(call).id, rooms: call.libraryRights.checkEditing())
  }

  private static func rename(_ call: Call) throws(Refusal) {
    try edit(PlaylistEdit(name: name(call.arguments[1])), call)
  }

  private static func add(_ call: Call) throws(Refusal) {
    try insert(call.tracks(at: call.arguments[1]), at: call.argument(2), call)
  }

  private static func addFound(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    let search = try MPDSearch(call.arguments.dropFirst(), ignoresCase: true)
    try call.search(then: finish) {
      $0.find(search)
    } reply: { songs throws(Refusal) in
      try insert(songs.map(\.track.id), at: search.position, call)
      return .empty
    }
  }

  private static func remove(_ call: Call) throws(Refusal) {
    let places = try MPDArgument.places(
      call.argument(1), among: heading(call).saved?.tracks.count ?? 0)
    try edit(PlaylistEdit(change: .remove(Array(places))), call)
  }

  /// MPD counts the target among the tracks that stay.
  private static func move(_ call: Call) throws(Refusal) {
    let count = try heading(call).saved?.tracks.count ?? 0
    let places = try MPDArgument.places(call.arguments[1], among: count)
    let target = try MPDArgument.position(call.arguments[2], among: count - places.count)
    let before = target < places.lowerBound ? target : target + places.count
    try edit(PlaylistEdit(change: .move(Array(places), before: before)), call)
  }

  /// Makes the playlist if there is none.
  private static func insert(_ tracks: [TrackID], at position: String?, _ call: Call)
    throws(Refusal)
  {
    if let other = tracks.first(where: { !isInLibrary($0, call) }) { throw Refusal(unknown: other) }
    guard let existing = try? heading(call) else {
      return try create(with: tracks, ifExists: .refuse, call)
    }
    let start = try position.map { text throws(Refusal) in
      try MPDArgument.position(text, among: existing.saved?.tracks.count ?? 0)
    }
    try edit(
      PlaylistEdit(change: .add(tracks, at: start.map { Array($0..<$0 + tracks.count) })), call)
  }

  private static func create(with tracks: [TrackID], ifExists clash: NameClash, _ call: Call)
    throws(Refusal)
  {
    _ = try call.service.playlists.create(
      named: name(call.arguments[0]), owner: call.room.id, tracks: tracks, ifExists: clash,
      rooms: call.libraryRights.checkEditing())
  }

  private static func edit(_ edit: PlaylistEdit, _ call: Call) throws(Refusal) {
    _ = try call.service.playlists.edit(
      heading(call).id, edit, ifExists: .refuse, rooms: call.libraryRights.checkEditing())
  }

  private static func isInLibrary(_ id: TrackID, _ call: Call) -> Bool {
    id.kind == .file && call.room.track(id)?.isUpload == false
  }

  /// A client finds a playlist again by the very name that it gave, so none is shortened.
  private static func name(_ text: String) throws(Refusal) -> String {
    guard !text.isEmpty, text.plainLine(limit: String.maxNameLength) == text else {
      throw Refusal(
        .invalidField,
        "A playlist's name needs 1 to \(String.maxNameLength) characters, with single spaces.")
    }
    return text
  }
}
