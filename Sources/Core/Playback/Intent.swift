/// What a client asks of a room.
package enum Intent: Equatable, Sendable {
  case play
  case pause
  case seek(to: MediaTime)
  case seekBy(MediaTime)
  /// With `from`, the skip counts only while that entry is current.
  case skip(Queue.Direction, from: EntryID?)
  case jump(to: EntryID)
  case enqueue([TrackID], next: Bool)
  case remove(EntryID)
  case move(EntryID, to: Placement)
  /// These two are for all that follows the current entry.
  case shuffle
  case clear
  /// Every entry of these. Only the server asks it.
  case removeTracks(Set<TrackID>)
  case setRepeat(RepeatMode)

  var movesPosition: Bool {
    switch self {
    case .seek, .seekBy, .skip, .jump: true
    case .play, .pause, .enqueue, .remove, .move, .shuffle, .clear, .removeTracks, .setRepeat: false
    }
  }
}

package enum Placement: Equatable, Sendable {
  case after(EntryID)
  case before(EntryID)
  /// After whichever entry is current.
  case next
}

/// A client's own name for an intent.
package enum IntentID: Hashable, Sendable {
  case text(String)
  case number(Int)
}

/// Whom to answer about which intent.
package struct Ticket: Hashable, Sendable {
  package let sender: Sender
  package let id: IntentID

  package init(sender: Sender, id: IntentID) {
    self.sender = sender
    self.id = id
  }
}

package enum Outcome: Equatable, Sendable {
  /// The chase has it. One of the other three follows.
  case accepted
  case applied
  case superseded
  case refused(Refusal)
}
