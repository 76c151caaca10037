import Audio
import Core
import Library
import Runtime
import Stream

/// A room's two streams, music and talk-over, and what fills them. It carries out the room's audio
/// commands.
@MainActor
final class RoomAudio {
  let voice: VoiceStream
  private let pacer: RenderPacer
  private let resolver: SourceResolver
  private let scheduler: any Scheduler

  init(
    opusBitsPerSecond: Int, dependencies: RoomController.Dependencies,
    onEvent: @escaping @MainActor (PlaybackEvent) -> Void
  ) {
    scheduler = dependencies.scheduler
    voice = VoiceStream(scheduler: scheduler)
    pacer = RenderPacer(
      opusBitsPerSecond: opusBitsPerSecond, scheduler: scheduler,
      spliceLead: SpliceLead(isEncrypted: dependencies.servesTLS), onEvent: onEvent)
    resolver = SourceResolver(
      items: dependencies.items, library: dependencies.library, onEvent: onEvent)
  }

  var stream: RoomStream { pacer.stream }

  /// What clients are told of the stream. For live sound the lead is the live delay, and a source that
  /// supplies no more than that is not behind.
  var status: (lead: TimeSpan, isBehind: Bool) {
    pacer.liveDelay.map { (min($0, stream.lead), false) } ?? (stream.lead, stream.isSourceBehind)
  }

  /// Call this after each event, before its commands.
  func update(for room: Room) {
    let timeline = room.visiblePlayback.timeline
    stream.update(timeline)
    pacer.liveDelay = timeline.last.entry?.track.kind == .live ? room.options.liveDelay : nil
  }

  /// Plays a leader's music, or with nil the room's own, as soon as the listeners can switch. The
  /// voice follows a leader only once that begins a talk-over.
  func follow(_ leader: RoomAudio?) {
    let start = StreamGrid.boundary(atOrAfter: scheduler.now + stream.spliceLead.span)
    stream.follow(leader?.stream, from: start)
    followVoice(of: nil)
  }

  func followVoice(of leader: RoomAudio?) {
    voice.stream.follow(leader?.voice.stream, from: .origin)
  }

  func readyEvent(for track: TrackID) -> PlaybackEvent { resolver.readyEvent(for: track) }

  /// Returns the event that answers the command, if that comes at once.
  func perform(_ command: AudioCommand, in room: Room) -> PlaybackEvent? {
    switch command {
    case .prepare(let track):
      resolver.prepare(track)
    case .seek(let entry, let position):
      pacer.seek(resolver.input(seeking: entry, to: position, in: room), to: position)
    case .start(let splice):
      pacer.start(splice, speed: room.activePlayback.timeline.last.rate)
    case .stop(let track):
      pacer.stop(keeping: track)
    case .follow(let entry):
      pacer.follow(with: entry.map { resolver.input(followingWith: $0, in: room) })
    case .planCrossfade(let checkpoint, let entry, let next):
      switch resolver.crossfade(in: room).step(at: checkpoint.position, of: entry, before: next) {
      case .playOn(let nextCheckpoint):
        pacer.playOn(until: nextCheckpoint)
      case .fade(let span):
        pacer.fadeOut(over: span)
        return .trackEnded(
          epoch: checkpoint.epoch, at: checkpoint.instant, failure: nil, overlap: span)
      }
    }
    return nil
  }

  func stopHelperIfIdle() { pacer.stopHelperIfIdle() }

  func close() {
    pacer.close()
    voice.close()
  }
}
