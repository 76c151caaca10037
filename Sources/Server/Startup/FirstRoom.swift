import Core
import Library
import Posix
import Store

/// The room that is made once. It queues each track that is new to the library, and starts out
/// playing them round and round.
@MainActor
final class FirstRoom {
  let room: LiveRoom
  private let console: Console
  /// A room that comes back with a queue stays as it was left.
  private let startsByItself: Bool
  private var hasOverflowed = false

  init(in directory: Directory, library: MusicLibrary) throws(Failure) {
    console = directory.services.console
    if let existing = directory.rooms.values.first(where: \.saved.isFirst) {
      room = existing
    } else if let made = try? directory.createRoom(named: "Listening room", isFirst: true) {
      room = made
      room.submit(.setRepeat(.all))
    } else {
      throw Failure("--max-rooms leaves no space for the first room")
    }
    // The demo tunes make way for real music.
    let folders = library.folders
    let demos = room.model.playback.queue.entries.map(\.track).filter {
      library.catalog[$0]?.folder == folders.demo
    }
    if !folders.isDemo, !demos.isEmpty { room.submit(.removeTracks(Set(demos))) }
    startsByItself = room.model.playback.queue.entries.isEmpty
  }

  func add(_ tracks: [TrackID]) {
    let fitting = Array(tracks.prefix(room.model.playback.queue.freePlaces))
    if !fitting.isEmpty {
      room.submit(.enqueue(fitting, next: false))
      // Tried with each batch, as the first may hold nothing that plays.
      if startsByItself, !room.hasPlayed { room.submit(.play) }
    }
    if fitting.count < tracks.count, !exchange(&hasOverflowed, with: true) {
      let count = room.model.playback.queue.entries.count
      console.print("The queue is full at \(count) tracks. Raise --max-queue to queue the rest.")
    }
  }
}
