import Core
import Music
import Rooms
import Runtime
import Stream

/// What `idle` waits for. Each of MPD's subsystems has a value here that differs after a change, so
/// changes add up between two calls, and a client that never asks costs nothing.
@MainActor
struct RoomChanges {
  /// Clients may also wait for these, which never change.
  static let otherSubsystems = [
    "partition", "sticker", "subscription", "message", "neighbor", "mount",
  ]
  static let subsystems = [
    "database", "update", "stored_playlist", "playlist", "player", "mixer", "output", "options",
  ]

  private var reported: [String: [AnyHashable]]

  init(of room: RoomController, in service: MPDService) {
    reported = Self.values(of: room, in: service)
  }

  /// Those of `wanted` that have changed since they were last taken.
  mutating func take(_ wanted: [String], of room: RoomController, in service: MPDService)
    -> [String]
  {
    let present = Self.values(of: room, in: service)
    let changed = Self.subsystems.filter { wanted.contains($0) && present[$0] != reported[$0] }
    for name in changed { reported[name] = present[name] }
    return changed
  }

  private static func values(of room: RoomController, in service: MPDService) -> [String:
    [AnyHashable]]
  {
    let queue = QueueView(of: room, now: service.scheduler.now)
    let options = room.model.options
    let entry = queue.here.entry
    let title = entry.flatMap { room.track($0.track)?.title }
    return [
      "database": [service.songs.database.revision], "update": [service.songs.isScanning],
      "stored_playlist": [service.playlists.revision],
      "playlist": [service.versions(of: room, queue).newest],
      "player": [
        entry, title, queue.state, room.stream.timeline.settlesAt,
        room.heard.model.lastAction?.serial,
      ],
      "mixer": [options.volume], "output": [room.model.name],
      "options": [
        room.queue.repeatMode, options.crossfade, options.levelling,
        room.model.sleep?.waitsForTrack,
      ],
    ]
  }
}
