import Core
import Store

/// Joins rooms into groups, and moves music between rooms. A group is one level deep: whoever follows
/// a follower follows its leader.
@MainActor
struct Groups {
  let registry: RoomRegistry

  func apply(_ intent: GroupIntent, to room: RoomController, by caller: Caller) throws(Refusal) {
    try caller.checkManaging([room.id])
    switch intent {
    case .follow(nil): room.follow(nil)
    case .follow(let id?):
      try join(room, to: try other(id, for: room, by: caller).heard, by: caller)
    case .moveMusic(let id):
      try move(from: room, to: try other(id, for: room, by: caller), by: caller)
    case .setVolume(let volume): setVolume(volume, ofGroupLedBy: room.heard, by: caller)
    }
  }

  /// Links the rooms as they were saved.
  func restore(_ saved: [SavedRoom]) {
    let leaders = Set(saved.compactMap(\.snapshot.leader))
    for room in saved where !leaders.contains(room.id) {
      guard let leader = room.snapshot.leader.flatMap({ registry[$0] }) else { continue }
      registry[room.id]?.follow(leader)
    }
  }

  /// Takes a room out of its group. If it leads one, that is dissolved.
  func isolate(_ room: RoomController) {
    for member in room.followers + [room] where member.leader != nil { member.follow(nil) }
  }

  private func other(_ id: RoomID, for room: RoomController, by caller: Caller) throws(Refusal)
    -> RoomController
  {
    try caller.checkManaging([id])
    let other = try registry.room(id)
    guard !room.saved.isOpen, !other.saved.isOpen else {
      throw Refusal(.forbidden, "An open room plays only its own uploads, and shares no music.")
    }
    return other
  }

  private func join(_ room: RoomController, to leader: RoomController, by caller: Caller)
    throws(Refusal)
  {
    guard leader !== room else {
      throw Refusal(
        .groupLoop, "A room cannot play along with itself, or with a room that follows it.")
    }
    let joining = room.followers + [room]
    try caller.checkManaging(joining.map(\.id) + [leader.id])
    try room.model.checkInterruption()
    for member in joining { member.follow(leader) }
  }

  /// The room's followers go with the music.
  private func move(from room: RoomController, to target: RoomController, by caller: Caller)
    throws(Refusal)
  {
    guard target !== room else { throw Refusal(.invalidField, "\"to\" must be another room.") }
    try caller.checkManaging((room.followers + target.followers).map(\.id))
    var music: Bookmark?
    try room.change { model, now throws(Refusal) in music = try model.musicToMove(now: now) }
    guard let music else { return }
    try target.change(savingDurably: true) { model, now throws(Refusal) in
      try model.receive(music, sleep: room.model.sleep, from: caller.sender, now: now)
    }
    for follower in room.followers { follower.follow(target) }
    room.change(savingDurably: true) { $0.giveUpMusic(for: caller.sender, now: $1) }
  }

  /// Rooms that the caller does not manage keep their volume.
  private func setVolume(_ volume: Double, ofGroupLedBy leader: RoomController, by caller: Caller) {
    let rooms = ([leader] + leader.followers).filter { caller.manages($0.id) }
    let options = Dictionary(uniqueKeysWithValues: rooms.map { ($0.id, $0.model.options) })
    for (id, new) in leader.balance.volumes(of: options, forGroupVolume: volume) {
      registry[id]?.change(savingDurably: true) { model, _ in model.setVolume(new) }
    }
  }
}
