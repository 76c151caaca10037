/// Lends a room's stream to a quiz, a live source or a group. The queue is set aside meanwhile: it may
/// be edited, but is not heard.
struct Takeover: Sendable {
  /// What is heard instead of the queue.
  var playback: Playback
  /// The queue was playing, so it plays again afterwards.
  let wasRoomPlaying: Bool

  init(from queueScheduler: inout QueueScheduler, now: ServerInstant) {
    playback = queueScheduler.playback
    let bookmark = playback.bookmark(now: now)
    wasRoomPlaying = bookmark.isPlaying
    queueScheduler.playback = playback.detached(at: bookmark)
  }

  /// Drops what edits of the queue would do to the stream. Call this after every event.
  func silence(_ queueScheduler: inout QueueScheduler) {
    queueScheduler.effects.removeAll {
      switch $0 {
      case .broadcastState, .announceRequest: false
      default: true
      }
    }
  }

  /// Gives the stream back, keeping any edits made to the queue meanwhile.
  func end(in queueScheduler: inout QueueScheduler, now: ServerInstant) {
    let bookmark = queueScheduler.playback.bookmark(now: now)
    let speed = queueScheduler.playback.speed
    queueScheduler.playback = playback
    queueScheduler.playback.speed = speed
    queueScheduler.effects += queueScheduler.playback.change(to: bookmark, now: now)
    guard wasRoomPlaying || bookmark.isPlaying else { return }
    _ = try? queueScheduler.submit(.play, by: nil, ticket: nil, now: now)
  }
}
