import Core
import Library
import Music
import Podcasts
import Rooms
import Runtime
import Wire

/// A track's lyrics, or an episode's transcript.
@MainActor
final class LyricsRoutes {
  /// A whole room asks as a track begins, and gets one reading.
  private static let answerLifetime = TimeSpan.seconds(20)
  private static let answersKept = 16

  private let tracks: TrackRoutes
  private let reader: LyricsReader
  private let scheduler: any Scheduler
  private let requests = SharedRequests<TrackID, JSON>(
    limit: 64, refusal: Refusal(.busy, "Too many lyrics are being read.", wait: .seconds(1)))
  private var answers: [(track: TrackID, json: JSON, read: ServerInstant)] = []

  init(tracks: TrackRoutes, reader: LyricsReader, scheduler: any Scheduler) {
    self.tracks = tracks
    self.reader = reader
    self.scheduler = scheduler
  }

  var all: [Route] { [Route("GET", "tracks/*/lyrics", show)] }

  private func show(_ call: Call) throws(Refusal) {
    let id = try tracks.track(call).id
    // A player could look up each choice's words.
    for (room, caller) in try call.rooms() ?? [] { try room.model.checkPreview(by: caller) }
    answers.removeAll { scheduler.now - $0.read > Self.answerLifetime }
    if let known = answers.first(where: { $0.track == id }) { return call.answer(known.json) }
    try requests.join(id, handler: call.answer(result:)) { read(id) }
  }

  private func read(_ id: TrackID) {
    let finish: @MainActor (JSON) -> Void = { [self] json in
      answers = answers.suffix(Self.answersKept - 1) + [(id, json, scheduler.now)]
      requests.finish(id, with: .success(json))
    }
    if let file = tracks.library.catalog[id] {
      return reader.read(file, convert: Self.json, then: finish)
    }
    do {
      try tracks.episodes.transcript(of: id, convert: Self.json, then: finish)
    } catch {
      requests.finish(id, with: .failure(error))
    }
  }

  nonisolated private static func json(_ lyrics: Lyrics) -> JSON {
    let lines = lyrics.lines.map { line -> JSON in
      let words = line.words.map { ["start": JSON($0.start), "text": JSON($0.text)] as JSON }
      return ["start": JSON(line.start), "text": JSON(line.text), "words": .array(words)]
    }
    return .encoded((["timed": JSON(lyrics.isTimed), "lines": .array(lines)] as JSON).bytes)
  }
}
