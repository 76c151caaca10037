import Audio
import Core
import Library

/// Turns a room's audio commands into work for its feed: which file, how loud, and where it fades.
@MainActor
struct Cueing {
  /// This many from the current one on are analysed before all else.
  private static let entriesToHurry = 4

  private let feed: Feed
  private let library: MusicLibrary
  private let preparer: Preparer
  private var leveller = Leveller()

  init(feed: Feed, library: MusicLibrary, onPrepared: @escaping Preparer.Handler) {
    (self.feed, self.library) = (feed, library)
    preparer = Preparer(library: library, handler: onPrepared)
  }

  mutating func perform(_ command: AudioCommand, in room: Room) {
    switch command {
    case .prepare(let track):
      preparer.prepare(track)
    case .seek(let entry, let position):
      feed.seek(source(of: entry, from: position, followsOn: false, in: room), to: position)
    case .start(let splice):
      feed.start(splice, speed: room.sound.timeline.last.rate)
    case .stop(let track):
      feed.stop(keeping: track.map { library.source(of: $0).path })
    case .follow(let entry):
      feed.follow(with: entry.map { source(of: $0, from: .zero, followsOn: true, in: room) })
    }
  }

  /// Answers a checkpoint. Returns the overlap, if the next track is to begin there.
  func crossfade(at position: MediaTime, into next: QueueEntry?, in room: Room) -> TimeSpan? {
    let step = room.playback.timeline.last.entry.map {
      crossfade(in: room).step(at: position, of: $0, before: next)
    }
    switch step ?? .playOn(until: nil) {
    case .playOn(let checkpoint):
      feed.playOn(until: checkpoint)
      return nil
    case .fade(let span):
      feed.fadeOut(over: span)
      return span
    }
  }

  private func crossfade(in room: Room) -> Crossfade {
    Crossfade(longest: room.options.crossfade, catalog: library.catalog)
  }

  private mutating func source(
    of entry: QueueEntry, from position: MediaTime, followsOn: Bool, in room: Room
  )
    -> Source
  {
    library.podcasts.fetchAudio(of: entry.track)
    var source = library.source(of: entry.track)
    // Nothing that people could see may change: hurrying its analysis would give a clip away.
    guard !room.quiz.isOn else {
      if room.options.levelling {
        source.gain = Leveller.gain(of: entry.track, catalog: library.catalog)
      }
      return source
    }
    if followsOn { source.speed = room.playback.timeline.last.rate }
    source.checkpoint = crossfade(in: room).checkpoint(in: entry.track, from: position)
    let (queue, catalog) = (room.playback.queue, library.catalog)
    let upcoming = sequence(first: entry) { queue.neighbour(of: $0.id, .forward) }
    library.analyser.hurry(upcoming.prefix(Self.entriesToHurry).map(\.track))
    guard room.options.levelling else {
      leveller = Leveller()
      return source
    }
    let heard = room.playback.timeline.segments.compactMap(\.entry?.id)
    source.gain =
      followsOn
      ? leveller.gain(following: entry, heard: heard, queue: queue, catalog: catalog)
      : leveller.gain(seeking: entry, heard: heard, queue: queue, catalog: catalog)
    return source
  }
}
