import Core
import Library

/// Follows the source of a room's current track from one tick to the next.
struct SourceMonitor {
  /// What members are shown of the source.
  struct Status: Equatable {
    var downloadedBytes: Int?
    var isBehind = false
    var awaited: AwaitedSource?
    var liveTrack: Track?
    var isOnAir = false
  }

  /// How long a room waits for the drive of a track that only autoplay chose, if it has other music.
  private static let maxWaitForFiller = TimeSpan.seconds(120)

  private var status = Status()
  private var awaitedSince = ServerInstant.origin

  /// Returns the previous status.
  mutating func update(to new: Status, now: ServerInstant) -> Status {
    if new.awaited != status.awaited { awaitedSince = now }
    return exchange(&status, with: new)
  }

  func isOverdue(now: ServerInstant) -> Bool {
    status.awaited == .drive && now - awaitedSince > Self.maxWaitForFiller
  }

  /// The missing tracks that only autoplay wants. There are none unless autoplay chose the current
  /// track, and has other music to choose from.
  static func missingFiller(in room: Room, catalog: Catalog, now: ServerInstant) -> Set<TrackID> {
    guard catalog.listedCount > 0, room.queueScheduler.current(now: now)?.isFiller == true else {
      return []
    }
    let entries = room.queuePlayback.queue.entries
    let missing = entries.map(\.track).filter { catalog[$0]?.isInLibrary == false }
    return Set(missing).subtracting(entries.filter { !$0.isFiller }.map(\.track))
      .subtracting(room.queueScheduler.board.requests.map(\.track))
  }
}
