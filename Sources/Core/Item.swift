/// The kinds of thing that a room can queue. Each kind has one provider of its audio.
package enum ItemKind: Sendable {
  /// A file in the library, or an upload.
  case file
  case episode
  /// Sound that is made as it plays: a DJ's source, an input or a station.
  case live

  package var capabilities: ItemCapabilities {
    switch self {
    case .file: ItemCapabilities(resumes: false, changesSpeed: false)
    case .episode: ItemCapabilities(resumes: true, changesSpeed: true)
    case .live: ItemCapabilities(resumes: false, changesSpeed: false)
    }
  }

  var source: AwaitedSource {
    switch self {
    case .file: .drive
    case .episode: .download
    case .live: .source
    }
  }
}

/// What a room waits for when an item has no sound to give yet.
package enum AwaitedSource: String, Sendable {
  case drive
  case download
  case source
}

/// What a room can do with an item.
package struct ItemCapabilities: Equatable, Sendable {
  /// The room remembers where it left the item, and goes on from there.
  package let resumes: Bool
  /// The room's speed setting applies to the item.
  package let changesSpeed: Bool
}

/// Who owns an item, which decides the rooms that may queue it.
package enum ItemOwner: Equatable, Sendable {
  case server
  case room(RoomID)

  /// A room may queue its own uploads. Unless it is an open room, it may queue the server's items.
  package func offers(to room: RoomID, isOpenRoom: Bool) -> Bool {
    switch self {
    case .server: !isOpenRoom
    case .room(let owner): owner == room
    }
  }
}
