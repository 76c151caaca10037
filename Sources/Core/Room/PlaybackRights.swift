/// Who may control playback at one moment.
struct PlaybackRights {
  let mode: ControlMode
  /// The DJ whose track is playing, if they are in the line and in the room.
  let turn: MemberID?
  let queue: Queue
  let current: EntryID?

  func check(_ intent: Intent, from caller: Caller) throws(Refusal) {
    if intent == .clear { try caller.require(.dj, to: "clear the queue") }
    if mode == .everyone, caller.role == .listener { return try caller.requireUnmuted() }
    try caller.require(.dj, to: "control playback")
    guard mode == .line, caller.role == .dj else { return }
    switch intent {
    case .enqueue:
      return
    case .play, .pause, .seek, .seekBy, .skip(.forward, _):
      guard turn == nil || turn == caller.sender.member else {
        throw Refusal(.forbidden, "It is another DJ's turn.")
      }
    case .move(let ids, _) where ids.contains { $0 == current }:
      // Every entry that the current one moved past would count as played.
      try caller.require(.host, to: "move the current track while DJs take turns")
    case .remove(let ids), .move(let ids, _):
      let entries = (try? queue.entries(ids)) ?? []
      if entries.allSatisfy({ $0.addedBy?.sender == caller.sender }) { return }
      throw Refusal(.forbidden, "While DJs take turns, each edits only their own tracks.")
    case .skip(.backward, _), .jump, .playNow, .shuffle, .clear, .removeTracks, .setRepeat:
      try caller.require(.host, to: "do that while DJs take turns")
    }
  }
}
