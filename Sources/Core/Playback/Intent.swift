/// What a client asks of a room's playback or queue.
package enum Intent: Equatable, Sendable {
  case play
  case pause
  case seek(to: MediaTime)
  case seekBy(MediaTime)
  /// With `from`, the skip counts only while that entry is current.
  case skip(Queue.Direction, from: EntryID?)
  case jump(to: EntryID)
  /// With `starts`, a room whose queue has run out begins to play.
  case enqueue([TrackID], next: Bool, starts: Bool = false)
  /// Plays the selection at once. All that was to come follows it.
  case playNow(Selection)
  case remove([EntryID])
  /// The entries end up side by side, in the order that they had.
  case move([EntryID], to: Placement)
  /// `shuffle` and `clear` apply to the entries after the current one.
  case shuffle
  case clear
  /// Removes every entry of these tracks. Only the server sends this.
  case removeTracks(Set<TrackID>)
  case setRepeat(RepeatMode)

  /// Whether the intent stays within the current item.
  var isTransport: Bool {
    switch self {
    case .play, .pause, .seek, .seekBy: true
    default: false
    }
  }

  var movesPosition: Bool {
    switch self {
    case .seek, .seekBy, .skip, .jump: true
    default: false
    }
  }

  /// Whether the intent is an edit of the queue, which its sender can undo.
  var isUndoable: Bool {
    switch self {
    case .enqueue, .playNow, .remove, .move, .shuffle, .clear: true
    case .play, .pause, .seek, .seekBy, .skip, .jump, .removeTracks, .setRepeat: false
    }
  }
}

/// What to play: tracks that are to be queued, or entries that already are.
package enum Selection: Equatable, Sendable {
  case tracks([TrackID])
  case entries([EntryID])
}

/// Where in the queue to move an entry.
package enum Placement: Equatable, Sendable {
  case after(EntryID)
  case before(EntryID)
  /// After whichever entry is current.
  case next
}

/// The id that a client gives an intent, to match the answer and to detect repeats.
package enum IntentID: Hashable, Sendable {
  case text(String)
  case number(Int)
}

/// Identifies one intent by its sender and id, so that it can be answered later.
package struct Ticket: Hashable, Sendable {
  package let sender: Sender
  package let id: IntentID

  package init(sender: Sender, id: IntentID) {
    self.sender = sender
    self.id = id
  }
}

/// The result of an intent.
package enum Outcome: Equatable, Sendable {
  /// The intent has started a seek. One of the other three outcomes follows.
  case accepted
  case applied
  case superseded
  case refused(Refusal)
}
