import Core
import Library
import Music
import Posix
import Rooms
import Runtime
import Store

/// The room that is made once, ready for a party. While its autoplay is on it queues each track that
/// is new to the library, as filler.
@MainActor
final class FirstRoom {
  let room: RoomController
  private let log: any Log
  /// A room that comes back with a queue stays as it was left.
  private let startsByItself: Bool
  private var hasOverflowed = false

  init(in registry: RoomRegistry, manager: RoomManager, library: MusicLibrary, log: any Log)
    throws(Failure)
  {
    self.log = log
    var options = RoomOptions()
    options.autoplay = true
    options.requests = true
    options.guestUploads = true
    if let existing = registry.all.first(where: \.saved.isFirst) {
      room = existing
    } else if let made = try? manager.createRoom(
      named: "Listening room", options: options, isFirst: true)
    {
      room = made
    } else {
      throw Failure("--max-rooms leaves no space for the first room")
    }
    // The demo tunes make way for real music.
    let folders = library.folders
    let demos = room.queue.entries.map(\.track).filter {
      library.catalog[$0]?.folder == folders.demo
    }
    if !folders.isDemo, !demos.isEmpty { room.submitAsServer(.removeTracks(Set(demos))) }
    startsByItself = room.queue.entries.isEmpty
  }

  func add(_ tracks: [TrackID]) {
    guard room.model.options.autoplay else { return }
    let fitting = Array(tracks.prefix(room.queue.freePlaces))
    if !fitting.isEmpty {
      room.submitAsServer(.enqueue(fitting, next: false), by: .library)
      // This is tried with each batch, as the first may hold nothing that plays.
      if startsByItself, !room.hasPlayed { room.submitAsServer(.play) }
    }
    if fitting.count < tracks.count, !hasOverflowed {
      hasOverflowed = true
      let count = room.queue.entries.count
      log.write(
        .warning, "queue_full", room: room.id,
        "The queue is full at \(count) tracks. The rest will play at random after those.")
    }
  }
}
