package import Core
import Store

/// The rooms that exist. It needs nothing else, so any part of the server can be given it.
@MainActor
package final class RoomRegistry {
  private var rooms: [RoomID: RoomController] = [:]

  package init() {}

  package var all: some Collection<RoomController> { rooms.values }

  /// The first room comes first and open rooms last, and otherwise they go by name.
  package static func sorted(_ rooms: some Sequence<RoomController>) -> [RoomController] {
    let ranked = rooms.map { room in
      let kind = room.saved.isFirst ? 0 : room.saved.isOpen ? 2 : 1
      return (rank: (kind, room.model.name.lowercased(), room.id.text), room: room)
    }
    return ranked.sorted { $0.rank < $1.rank }.map(\.room)
  }

  package internal(set) subscript(id: RoomID) -> RoomController? {
    get { rooms[id] }
    set { rooms[id] = newValue }
  }

  /// Check the caller's key first, so that strangers cannot tell which rooms exist.
  package func room(_ id: RoomID) throws(Refusal) -> RoomController {
    guard let room = rooms[id] else { throw Refusal(.unknownRoom, "There is no such room.") }
    return room
  }

  /// The items that any room is playing, or is about to.
  package var tracksInUse: Set<TrackID> { Set(all.flatMap(\.tracksInUse)) }

  /// Tells the rooms that these items' tags or lengths have changed.
  package func tracksChanged(_ tracks: Set<TrackID>) {
    for room in all { room.tracksChanged(tracks) }
  }

  /// Takes items that no longer exist out of every queue and list of requests.
  package func removeTracks(_ tracks: Set<TrackID>) {
    for room in all where room.model.refers(toAnyOf: tracks) {
      room.submitAsServer(.removeTracks(tracks))
    }
  }
}
