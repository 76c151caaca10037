import Core
import Library
import Media
import Posix
import Store
import Transport
import Wire

/// One track: its details, its cover, its waveform and previews of it.
@MainActor
struct TrackRoutes {
  private static let maxClipSeconds = 30.0
  let directory: Directory
  let library: MusicLibrary
  let covers: Covers
  let clips: Clips
  let episodes: EpisodeAnswers

  var all: [Route] {
    [
      Route("GET", "tracks/*", show),
      Route("GET", "tracks/*/cover", showCover), Route("GET", "tracks/*/waveform", showWaveform),
      Route("GET", "tracks/*/clip", cutClip).paced(as: nil),
    ]
  }

  private func show(_ call: Call) throws(Refusal) {
    let track = try track(call)
    if track.id.isEpisode {
      try episodes.describe(track, to: call)
    } else {
      call.answer(track.details)
    }
  }

  private func showCover(_ call: Call) throws(Refusal) {
    let (track, size, chapter) = (
      try pictured(call), try call.pictureSize(), try call.count("chapter")
    )
    let answer: Covers.Handler = { call.answer(jpeg: $0, key: track.pictureKey) }
    guard let file = library.catalog[track.id] else {
      return try episodes.picture(of: track.id, chapter: chapter, size: size, then: answer)
    }
    try covers.jpeg(of: file, chapter: chapter, size: size, then: answer)
  }

  private func cutClip(_ call: Call) throws(Refusal) {
    let id = try track(call).id
    for (room, caller) in try call.seats() ?? [] { try room.model.checkPreview(by: caller) }
    guard
      try call.hasSeat(where: { $0.model.letsSteer($1) && Self.shows(id, in: $0, to: $1) })
    else { throw Refusal(.forbidden, "Only those who control playback may preview a track.") }
    let (from, length) = (try call.seconds("from") ?? 0, try call.seconds("length") ?? 15)
    guard (0.1...Self.maxClipSeconds).contains(length), let span = TimeSpan(seconds: length),
      let position = MediaTime(seconds: from)
    else { throw Refusal(.invalidField, "\"length\" must be a number of seconds from 0.1 to 30.") }
    try call.charge(.clip, count: Int(length.rounded(.up)))
    try clips.mp3(of: id, from: position, span: span) {
      call.exchange.respond(with: $0, type: "audio/mpeg", caching: "no-store")
    }
  }

  private func showWaveform(_ call: Call) throws(Refusal) {
    let track = try pictured(call)
    let (from, to) = (try call.seconds("from") ?? 0, try call.seconds("to"))
    let points = try call.count("points", in: 1...10_000) ?? 1000
    guard from < to ?? .infinity else {
      throw Refusal(.invalidField, "\"to\" must be after \"from\".")
    }
    let notYet = Refusal(.notAnalysed, "That track has not been analysed yet. Try again soon.")
    guard track.isAnalysed else {
      library.analyser.hurry([track.id])
      throw notYet
    }
    directory.services.journal.readWaveform(of: track.id) {
      [exchange = call.exchange, mailbox = directory.services.mailbox] stored in
      let json = stored.map { stored -> JSON in
        let view = WaveformView(of: stored, from: from, to: to, points: points)
        let peaks = JSON.array(view.peaks.map { JSON($0) })
        return .encoded(
          (["from": JSON(view.from), "to": JSON(view.to), "peaks": peaks] as JSON).bytes)
      }
      mailbox.post { exchange.respond(with: json.map(Result.success) ?? .failure(notYet)) }
    }
  }

  private func pictured(_ call: Call) throws(Refusal) -> Track {
    if let track = served(call), call.holds(pictureKey: track.pictureKey) { return track }
    return try track(call)
  }

  private func track(_ call: Call) throws(Refusal) -> Track {
    let id = TrackID(call.arguments[0])
    guard try call.hasSeat(where: { Self.shows(id, in: $0, to: $1) }),
      let track = served(call)
    else { throw Refusal(unknown: id) }
    return track
  }

  private func served(_ call: Call) -> Track? {
    let id = TrackID(call.arguments[0])
    return library.catalog[id].map(library.folders.serves) == false ? nil : library.track(id)
  }

  /// A track is for those who could queue or request it, and for the rooms that have.
  private static func shows(_ track: TrackID, in room: LiveRoom, to caller: Caller) -> Bool {
    (room.model.showsLibrary(to: caller) && room.offers(track))
      || room.model.playback.queue.entries.contains { $0.track == track }
  }
}
