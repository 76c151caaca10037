import Core

/// Queues tracks in the first room as the scan finds them, and plays them round and round.
@MainActor
final class FirstRoom {
  private let room: LiveRoom
  private let console: Console
  private var hasOverflowed = false

  init(_ room: LiveRoom, console: Console) {
    self.room = room
    self.console = console
    submit(.setRepeat(.all))
  }

  func add(_ tracks: [TrackID]) {
    let fitting = Array(tracks.prefix(room.model.playback.queue.freePlaces))
    if !fitting.isEmpty {
      submit(.enqueue(fitting, next: false))
      // Tried with each batch, as the first may hold nothing that plays.
      if !room.hasPlayed { submit(.play) }
    }
    if fitting.count < tracks.count, !exchange(&hasOverflowed, with: true) {
      let count = room.model.playback.queue.entries.count
      console.print("The queue is full at \(count) tracks. Raise --max-queue to queue the rest.")
    }
  }

  private func submit(_ intent: Intent) {
    _ = room.submit(intent, id: nil, from: .key(.admin), role: .admin)
  }
}
