import Audio
import Core
import Library
import Posix

/// Turns a room's queue entries into inputs for its renderer: where the sound is, how loud to play
/// it, and where it may fade.
@MainActor
final class SourceResolver {
  /// This many entries, from the current one on, are analysed before all else.
  private static let entriesToHurry = 4
  /// More than one, so that a DJ can skip a file whose read has blocked.
  private static let maxPreparing = 3

  private let items: Items
  private let library: any RoomLibrary
  private let onEvent: (PlaybackEvent) -> Void
  private var leveller = Leveller()
  private var preparingCount = 0
  /// Only the newest request waits, so a storm of skips queues nothing.
  private var nextToPrepare: TrackID?

  init(items: Items, library: any RoomLibrary, onEvent: @escaping (PlaybackEvent) -> Void) {
    self.items = items
    self.library = library
    self.onEvent = onEvent
  }

  /// Answered by `trackBecameReady` or `preparationFailed`.
  func prepare(_ track: TrackID) {
    guard preparingCount < Self.maxPreparing else {
      nextToPrepare = track
      return
    }
    preparingCount += 1
    items.provider(of: track).prepare(track) { [self] failure in
      preparingCount -= 1
      if let next = nextToPrepare.take() { prepare(next) }
      onEvent(
        failure.map { .preparationFailed(track, reason: $0.reason) } ?? readyEvent(for: track))
    }
  }

  func readyEvent(for track: TrackID) -> PlaybackEvent {
    .trackBecameReady(track, duration: items.provider(of: track).seekableDuration(of: track))
  }

  func input(seeking entry: QueueEntry, to position: MediaTime, in room: Room) -> MixerInput {
    input(for: entry, from: position, followsOn: false, in: room)
  }

  func input(followingWith entry: QueueEntry, in room: Room) -> MixerInput {
    let start = room.activePlayback.timeline.last.position
    var input = input(for: entry, from: start, followsOn: true, in: room)
    input.start = start
    return input
  }

  func crossfade(in room: Room) -> Crossfade {
    Crossfade(maxSpan: room.options.crossfade, catalog: library.catalog)
  }

  private func input(
    for entry: QueueEntry, from position: MediaTime, followsOn: Bool, in room: Room
  ) -> MixerInput {
    items.provider(of: entry.track).startLoading(entry.track)
    var input = items.mixerInput(for: entry.track)
    let catalog = library.catalog
    guard !room.live.isOn else { return input }
    // A quiz's clip is not hurried through analysis, as players could see which track that was.
    guard !room.quiz.isOn else {
      if room.options.levelling { input.gain = Leveller.gain(of: entry.track, catalog: catalog) }
      return input
    }

    let timeline = room.queuePlayback.timeline
    let queue = room.queuePlayback.queue
    if followsOn { input.speed = timeline.last.rate }
    input.checkpoint = crossfade(in: room).checkpoint(in: entry.track, from: position)
    let upcoming = sequence(first: entry) { queue.neighbour(of: $0.id, .forward) }
    library.prioritiseAnalysisUrgently(of: upcoming.prefix(Self.entriesToHurry).map(\.track))

    guard room.options.levelling else {
      leveller = Leveller()
      return input
    }
    let heard = timeline.segments.compactMap(\.entry?.id)
    input.gain =
      followsOn
      ? leveller.gain(following: entry, heard: heard, queue: queue, catalog: catalog)
      : leveller.gain(seeking: entry, heard: heard, queue: queue, catalog: catalog)
    return input
  }
}
