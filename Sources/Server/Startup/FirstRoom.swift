import Core
import Library
import Posix
import Store

/// The room that is made once, ready for a party. While its autoplay is on it queues each track that
/// is new to the library, as filler.
@MainActor
final class FirstRoom {
  let room: LiveRoom
  private let log: Log
  /// A room that comes back with a queue stays as it was left.
  private let startsByItself: Bool
  private var hasOverflowed = false

  init(in directory: Directory, library: MusicLibrary) throws(Failure) {
    log = directory.services.log
    var options = RoomOptions()
    (options.autoplay, options.requests, options.guestUploads) = (true, true, true)
    if let existing = directory.rooms.values.first(where: \.saved.isFirst) {
      room = existing
    } else if let made = try? directory.createRoom(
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
    if !folders.isDemo, !demos.isEmpty { room.arrange(.removeTracks(Set(demos))) }
    startsByItself = room.queue.entries.isEmpty
  }

  func add(_ tracks: [TrackID]) {
    guard room.model.options.autoplay else { return }
    let fitting = Array(tracks.prefix(room.queue.freePlaces))
    if !fitting.isEmpty {
      room.arrange(.enqueue(fitting, next: false), by: .library)
      // Tried with each batch, as the first may hold nothing that plays.
      if startsByItself, !room.hasPlayed { room.arrange(.play) }
    }
    if fitting.count < tracks.count, !exchange(&hasOverflowed, with: true) {
      let count = room.queue.entries.count
      log.write(
        .warning, "queue_full", room: room.id,
        "The queue is full at \(count) tracks. The rest will play at random after those.")
    }
  }
}
