import Audio
import Core
import Transport
import Wire

/// A session's share of its room's audio.
@MainActor
struct Listener {
  private var cursor: RingCursor
  private let room: LiveRoom
  /// From our socket to the listener's ear.
  private var delay = SpliceLead.typicalDelay

  /// Follow with `leave`.
  init(joining room: LiveRoom, codec: Codec, resume: ResumePoint?) {
    self.room = room
    cursor =
      resume.map { RingCursor(codec: codec, resuming: $0.epoch, from: $0.from) }
      ?? RingCursor(codec: codec)
    room.feed.addListener(codec)
    room.changeLead { [delay] in $0.add(delay) }
  }

  var isSatisfied: Bool { room.feed.hasSatisfied(cursor, now: lastAsked) }
  private var lastAsked = ServerInstant.origin

  func leave() {
    room.feed.removeListener(cursor.codec)
    room.changeLead { $0.remove(delay) }
  }

  mutating func report(delay newDelay: TimeSpan) {
    room.changeLead { [delay] in
      $0.remove(delay)
      $0.add(newDelay)
    }
    delay = newDelay
  }

  /// Returns false if there is nothing to send yet.
  mutating func writeAudio(to output: inout [UInt8]) -> Bool {
    lastAsked = EventLoop.now
    guard let run = room.feed.take(for: &cursor, now: lastAsked, round: room.model.lead.round)
    else { return false }
    room.metrics.audioMessages += 1
    if run.followsGap { room.metrics.lateChunks += 1 }
    AudioMessage(
      codec: cursor.codec, start: run.start, skippedFrames: run.skippedFrames,
      restarts: run.restarts,
      packets: run.packets, timeline: room.model.playback.timeline
    ).write(to: &output)
    return true
  }
}
