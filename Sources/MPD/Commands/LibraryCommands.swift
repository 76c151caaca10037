import Core
import Media
import Music
import Rooms
import Wire

/// Browsing and searching the library, and its covers.
@MainActor
enum LibraryCommands {
  static let all =
    [
      Command("lsinfo", 0...1, reply: browse), Command("listall", 0...1, .listing, reply: browse),
      Command("listallinfo", 0...1, .listing, reply: browse),
      Command("list", 1...Int.max, later: list),
      Command("stats", 0...0, reply: statistics), Command("update", 0...1, reply: update),
      Command("rescan", 0...1, reply: update), Command("albumart", 2...2, later: cover),
      Command("readpicture", 2...2, later: cover),
    ]
    + ["find", "search"].flatMap { verb in
      [
        Command(verb, 1...Int.max, later: find),
        Command(verb + "add", 1...Int.max, .steering, later: find),
        Command(verb == "find" ? "count" : "searchcount", 1...Int.max, later: count),
      ]
    }

  /// The size that the page asks for, so that the two share a cache.
  private static let coverShape = PictureShape.within(512)

  private static func browse(_ call: Call) throws(Refusal) -> Reply {
    let database = try call.database()
    let uri = call.argument(0) ?? ""
    let items = try database.items(at: uri, isDeep: call.name != "lsinfo")
    let isTop = call.name == "lsinfo" && ["", "/"].contains(uri)
    let playlists = isTop ? call.service.playlists.headings : []
    return Reply(parts: 0..<items.count + playlists.count) { part, writer in
      switch items.dropFirst(part).first {
      case nil: writer.field("playlist", playlists[part - items.count].name)
      case .folder(let path): writer.field("directory", path)
      case .song(let place) where call.name == "listall":
        writer.field("file", database.songs[place].uri)
      case .song(let place): database.songs[place].write(to: &writer)
      }
    }
  }

  private static func find(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    let search = try MPDSearch(call.arguments[...], ignoresCase: call.name.hasPrefix("search"))
    try call.search(then: finish) {
      $0.find(search)
    } reply: { songs throws(Refusal) in
      guard call.name.hasSuffix("add") else { return Reply(each: songs) { $0.write(to: &$1) } }
      try QueueEdits.enqueue(songs.map(\.track.id), at: search.position, call)
      return .empty
    }
  }

  private static func count(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    let search = try MPDSearch(call.arguments[...], ignoresCase: call.name == "searchcount")
    try call.search(then: finish) {
      $0.groups(by: search.groups, matching: search.filter)
    } reply: {
      groups in
      Reply(each: groups) { group, writer in
        for (tag, value) in zip(search.groups, group.values) { writer.field(tag.name, value) }
        writer.field("songs", group.count)
        writer.field("playtime", group.seconds)
      }
    }
  }

  private static func list(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    var rest = call.arguments.dropFirst()
    // In the oldest form, `list album NAME` gives an artist's albums.
    if rest.count == 1, rest.first?.hasPrefix("(") == false { rest = ["artist"] + rest }
    let search = try MPDSearch(rest, ignoresCase: false)
    guard call.arguments[0].lowercased() != "file" else {
      return try call.search(then: finish) {
        $0.find(search)
      } reply: {
        Reply(each: $0) { $1.field("file", $0.uri) }
      }
    }
    let tags = search.groups + [try MPDTag(call.arguments[0])]
    try MPDTag.checkDistinct(tags)
    try call.search(then: finish) {
      $0.groups(by: tags, matching: search.filter)
    } reply: { groups in
      Reply(parts: search.window.clamped(to: groups.indices)) { index, writer in
        // A group's heading is written only where it changes.
        let previous = index > search.window.lowerBound ? groups[index - 1].values : []
        let shared = zip(previous, groups[index].values).prefix { $0 == $1 }.count
        for (tag, value) in zip(tags, groups[index].values).dropFirst(shared) {
          writer.field(tag.name, value)
        }
      }
    }
  }

  private static func statistics(_ call: Call) -> Reply {
    let database = call.mayBrowse ? call.service.songs.database : SongDatabase([], revision: 0)
    return Reply { writer in
      writer.field("uptime", Int(call.now.seconds))
      writer.field("playtime", 0)
      writer.field("artists", database.statistics.artists)
      writer.field("albums", database.statistics.albums)
      writer.field("songs", database.songs.count)
      writer.field("db_playtime", database.statistics.seconds)
      writer.field("db_update", database.statistics.newest)
    }
  }

  private static func update(_ call: Call) throws(Refusal) -> Reply {
    throw Refusal(
      .forbidden, "The server watches its folders, and only the admin may start a scan.")
  }

  /// A cover is for those who may see the library, and for those who see its track in the queue.
  private static func cover(_ call: Call, finish: @escaping Command.Finish) throws(Refusal) {
    let uri = call.arguments[0]
    let offset = try MPDArgument.whole(call.arguments[1])
    var id = SongDatabase.item(at: uri)
    if id == nil { id = try call.database().song(at: uri)?.track.id }
    guard let id, let track = call.room.track(id),
      (call.mayBrowse && call.room.offers(id))
        || call.queue.entries.contains(where: { $0.track == id })
    else { throw Refusal(.notFound, "No such song") }
    call.service.covers.cover(of: track, as: coverShape, for: call.requester) { picture in
      guard let picture else {
        return finish(
          call.name == "albumart" ? .failure(Refusal(.noCover, "No file exists")) : .success(.empty)
        )
      }
      guard offset <= picture.count else {
        return finish(.failure(Refusal(.invalidField, "Offset too large")))
      }
      let reply = Reply { writer in
        writer.field("size", picture.count)
        writer.field("type", call.name == "readpicture" ? "image/jpeg" : nil)
        writer.binary(picture.dropFirst(offset).prefix(call.binaryLimit))
      }
      finish(.success(reply))
    }
  }
}
