/// What a client asks about playing in several rooms. A **group** is one room that plays, its leader,
/// and the followers whose devices play along.
package enum GroupIntent: Equatable, Sendable {
  /// With nil, the room leaves its group.
  case follow(RoomID?)
  case moveMusic(to: RoomID)
  /// Sets the group's loudest room to this volume, and the others in proportion.
  case setVolume(Double)
}

/// The balance between a group's rooms. It is kept while only the group's volume changes, so that it
/// outlasts a trip to silence or to a room's maximum.
package struct GroupBalance: Sendable {
  /// Each room's volume as a part of the loudest one's.
  private var shares: [RoomID: Double] = [:]
  private var lastResult: [RoomID: Double] = [:]

  package init() {}

  /// Each room's new volume.
  package mutating func volumes(of rooms: [RoomID: RoomOptions], forGroupVolume volume: Double)
    -> [RoomID: Double]
  {
    let present = rooms.mapValues(\.volume)
    if present != lastResult {
      let loudest = present.values.max() ?? 0
      shares = present.mapValues { loudest > 0 ? $0 / loudest : 1 }
    }
    lastResult = [:]
    for (id, options) in rooms {
      lastResult[id] = min(volume * shares[id, default: 1], options.maxVolume)
    }
    return lastResult
  }
}
