/// The latest move of the playhead, and who asked for it.
package struct LastAction: Equatable, Sendable {
  /// The action's name on the wire.
  package enum Kind: String, Sendable {
    case play, pause, seek, next, previous, jump, voteSkip
  }

  package let serial: Int
  package let kind: Kind
  package let by: Sender
}

extension LastAction.Kind {
  init?(_ intent: Intent, current: EntryID?) {
    switch intent {
    case .play: self = .play
    case .pause: self = .pause
    case .seek, .seekBy: self = .seek
    case .skip(let direction, _): self = direction == .forward ? .next : .previous
    case .jump, .playNow: self = .jump
    case .remove(let ids) where ids.contains { $0 == current }: self = .next
    default: return nil
    }
  }
}
