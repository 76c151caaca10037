package import Core

/// A room at one instant, as clients see it.
package struct RoomView {
  /// A state message goes to every member on every change, so it shows only this much of the queue.
  private static let upNextCount = 3

  private let room: Room
  private let now: ServerInstant
  private let catalog: (TrackID) -> Track?

  package init(of room: Room, at now: ServerInstant, catalog: @escaping (TrackID) -> Track?) {
    self.room = room
    self.now = now
    self.catalog = catalog
  }

  /// What the socket's state message and the room's route have in common.
  var state: JSON {
    let playback = room.playback
    let here = playback.destination(now: now)
    let track = here.entry.flatMap { catalog($0.track) }
    let duration = track?.duration ?? .indefinite
    let index = here.entry.flatMap { playback.queue.index(of: $0.id) }
    let upNext = playback.queue.entries.dropFirst((index ?? 0) + 1).prefix(Self.upNextCount)
    let splice = playback.timeline.splice
    return [
      "playing": JSON(here.isPlaying), "position": JSON(min(here.position, duration).seconds),
      "at": JSON(here.start.seconds), "duration": JSON(duration.seconds),
      "entry": JSON(here.entry?.id.number), "track": track?.summary ?? .null,
      "seeking": JSON(playback.isSeeking), "waiting": JSON(playback.isWaiting),
      "repeat": JSON(playback.queue.repeatMode.rawValue),
      "queueLength": JSON(playback.queue.entries.count), "queueIndex": JSON(index),
      "upNext": .array(upNext.map(json)),
      "options": [
        "levelling": JSON(room.options.levelling), "guestUploads": JSON(room.options.guestUploads),
      ],
      "signal": room.signal.flatMap { $0.end > now ? $0.json : nil } ?? .null,
      "splice": [
        "epoch": JSON(splice.epoch), "start": JSON(splice.start.seconds),
        "seamless": JSON(splice.isSeamless),
      ],
      "timeline": .array(playback.timeline.segments(from: now).map(json)),
    ]
  }

  package func full(id: String, queue: JSON) -> JSON {
    (["id": JSON(id), "name": JSON(room.name)] as JSON).merged(with: state).merged(with: [
      "memberCount": JSON(room.roster.count), "members": .array(room.roster.listing.map(\.json)),
      "queue": queue,
    ])
  }

  package func queue(offset: Int, limit: Int) -> JSON {
    .array(room.playback.queue.entries.dropFirst(offset).prefix(limit).map(json))
  }

  private func json(_ entry: QueueEntry) -> JSON {
    ["id": JSON(entry.id.number), "track": catalog(entry.track)?.summary ?? .null]
  }

  private func json(_ segment: Segment) -> JSON {
    [
      "start": JSON(segment.start.seconds), "position": JSON(segment.position.seconds),
      "rate": JSON(segment.rate.factor), "entry": JSON(segment.entry?.id.number),
      "track": segment.entry.flatMap { catalog($0.track) }?.summary ?? .null,
    ]
  }
}
