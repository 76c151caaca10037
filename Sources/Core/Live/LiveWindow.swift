/// Where a live item's sound comes from.
package enum LiveKind: String, Sendable {
  /// A DJ's software or browser.
  case source
  /// A named pipe.
  case input
  case station
}

/// The positions in a live item that can be played now. They count from the item's start.
package struct LiveWindow: Equatable, Sendable {
  /// A position that is this little ahead of `live` is not worth a wait.
  package static let tolerance = MediaTime(.milliseconds(30))

  package let oldest: MediaTime
  /// The position that keeps the room's live delay. It is negative until that much has arrived.
  package let live: MediaTime
  /// How much has arrived.
  package let end: MediaTime
  package let hasEnded: Bool

  package init(oldest: MediaTime, live: MediaTime, end: MediaTime, hasEnded: Bool) {
    self.oldest = oldest
    self.live = live
    self.end = end
    self.hasEnded = hasEnded
  }

  /// Where to play for `cue`. Nil while the source must first get further ahead.
  func position(for cue: Cue) -> MediaTime? {
    // An item that has only just begun is heard from its first sample.
    let edge = live <= Self.tolerance + Self.tolerance ? .zero : live
    let wanted =
      switch cue.purpose {
      case .enter: edge
      case .seek: min(cue.position, edge)
      // Such a position was saved before the source connected again.
      case .resume where cue.position == .zero || cue.position > end + Self.tolerance: edge
      case .resume, nil: cue.position
      }
    let position = max(wanted, oldest)
    return hasEnded || position <= live + Self.tolerance ? position : nil
  }
}
