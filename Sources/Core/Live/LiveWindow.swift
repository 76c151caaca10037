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
  package internal(set) var live: MediaTime
  /// How much has arrived.
  package let end: MediaTime
  package let hasEnded: Bool
  package var hasFailed = false

  package init(oldest: MediaTime, live: MediaTime, end: MediaTime, hasEnded: Bool) {
    self.oldest = oldest
    self.live = live
    self.end = end
    self.hasEnded = hasEnded
  }

  /// Where a room starts the item. A programme that has come to its end is played from its start.
  var entrance: MediaTime { hasEnded && !hasFailed ? oldest : max(edge, oldest) }

  /// An item that has only just begun is heard from its first sample.
  private var edge: MediaTime { live <= Self.tolerance + Self.tolerance ? .zero : live }

  /// Where to play for `cue`. Nil while the source must first get further ahead.
  func position(for cue: Cue) -> MediaTime? {
    let wanted =
      switch cue.purpose {
      case .enter: entrance
      case .seek: min(cue.position, edge)
      // Zero means that the room has not played the item yet. A position past the end was reached
      // before the station connected again.
      case .resume where cue.position == .zero || cue.position > end + Self.tolerance: entrance
      case .resume, nil: cue.position
      }
    let position = max(wanted, oldest)
    return hasEnded || position <= live + Self.tolerance ? position : nil
  }
}
