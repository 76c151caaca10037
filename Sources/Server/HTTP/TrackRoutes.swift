import Audio
import Core
import Inputs
import Library
import Media
import Music
import Podcasts
import Posix
import Rooms
import Runtime
import Store
import Stream
import Transport
import Wire

/// One track: its details, its cover, its waveform and previews of it.
@MainActor
struct TrackRoutes {
  private static let maxClipSeconds = 30.0

  let items: Items
  let library: MusicLibrary
  let covers: Covers
  let clips: Clips
  let episodes: EpisodeDetails
  let live: LiveItems
  let store: WriteBehindStore

  var all: [Route] {
    [
      Route("GET", "tracks/*", show),
      Route("GET", "tracks/*/cover", showCover), Route("GET", "tracks/*/waveform", showWaveform),
      Route("GET", "tracks/*/clip", cutClip).paced(as: nil),
    ]
  }

  private func show(_ call: Call) throws(Refusal) {
    let track = try track(call)
    if track.id.kind == .episode {
      try episodes.describe(track, for: call.requester, then: call.answer(result:))
    } else {
      call.answer(track.details.marked(with: library.stats[track.id]))
    }
  }

  private func showCover(_ call: Call) throws(Refusal) {
    let key = call.text("key") ?? ""
    if let picture = live.running[TrackID(call.arguments[0])]?.cover(openedBy: key) {
      return covers.picture(
        from: picture, chapter: nil, as: try call.pictureShape(), for: call.requester
      ) {
        call.answer(jpeg: $0, key: key)
      }
    }
    let track = try trackForPicture(call)
    let chapter = try call.count("chapter")
    guard track.live == nil else { throw Refusal(.noCover, "That live item has no such cover.") }
    guard let file = library.catalog[track.id] else {
      return try episodes.picture(
        of: track.id, chapter: chapter,
        then: call.answerWithPicture(scaledBy: covers, key: track.pictureKey))
    }
    try covers.picture(of: file, chapter: chapter, as: call.pictureShape(), for: call.requester) {
      call.answer(jpeg: $0, key: track.pictureKey)
    }
  }

  private func cutClip(_ call: Call) throws(Refusal) {
    let id = try track(call).id
    for (room, caller) in try call.rooms() ?? [] { try room.model.checkPreview(by: caller) }
    guard
      try call.hasRoom(where: { $0.model.allowsControl($1) && Self.shows(id, in: $0, to: $1) })
    else { throw Refusal(.forbidden, "Only those who control playback may preview a track.") }
    let from = try call.seconds("from") ?? 0
    let length = try call.seconds("length") ?? 15
    guard (0.1...Self.maxClipSeconds).contains(length), let span = TimeSpan(seconds: length),
      let position = MediaTime(seconds: from)
    else { throw Refusal(.invalidField, "\"length\" must be a number of seconds from 0.1 to 30.") }
    try call.charge(.clip, count: Int(length.rounded(.up)))
    clips.mp3(of: id, from: position, span: span, for: call.requester) {
      call.exchange.respond(with: $0, type: "audio/mpeg", caching: "no-store")
    }
  }

  private func showWaveform(_ call: Call) throws(Refusal) {
    let track = try trackForPicture(call)
    let from = try call.seconds("from") ?? 0
    let to = try call.seconds("to")
    let points = try call.count("points", in: 1...10_000) ?? 1000
    guard from < to ?? .infinity else {
      throw Refusal(.invalidField, "\"to\" must be after \"from\".")
    }
    if let (first, peaks) = live.running[track.id]?.buffer.waveform {
      return call.answer(
        WaveformView(of: peaks, offset: first, from: from, to: to, points: points).json)
    }
    let notYet = Refusal(.notAnalysed, "That track has not been analysed yet. Try again soon.")
    guard track.isAnalysed else {
      if call.requester.isGuest {
        library.analyser.prioritise([track.id])
      } else {
        library.analyser.prioritiseUrgently([track.id])
      }
      throw notYet
    }
    store.readWaveform(of: track.id, for: call.requester) { stored -> Result<JSON, Refusal> in
      guard let stored else { return .failure(notYet) }
      return .success(
        .encoded(WaveformView(of: stored, from: from, to: to, points: points).json.bytes))
    } then: { result in
      call.answer(result: result.flatMap(\.self))
    }
  }

  /// A picture's key opens the cover and the waveform with no other secret.
  private func trackForPicture(_ call: Call) throws(Refusal) -> Track {
    if let track = served(call), call.holds(pictureKey: track.pictureKey) { return track }
    return try track(call)
  }

  func track(_ call: Call) throws(Refusal) -> Track {
    let id = TrackID(call.arguments[0])
    guard try call.hasRoom(where: { Self.shows(id, in: $0, to: $1) }),
      let track = served(call)
    else { throw Refusal(unknown: id) }
    return track
  }

  private func served(_ call: Call) -> Track? {
    let id = TrackID(call.arguments[0])
    return library.catalog[id].map(library.folders.serves) == false ? nil : items.track(id)
  }

  /// A track is for those who could queue or request it, for the rooms that have, and for the
  /// followers that hear it.
  private static func shows(_ track: TrackID, in room: RoomController, to caller: Caller) -> Bool {
    (room.model.showsLibrary(to: caller) && room.offers(track))
      || room.model.live.entry?.track == track
      || room.leader?.stream.timeline.segments.contains { $0.entry?.track == track } == true
      || room.model.listedPlayback.queue.entries.contains { $0.track == track }
  }
}

extension WaveformView {
  fileprivate var json: JSON {
    ["from": JSON(from), "to": JSON(to), "peaks": .array(peaks.map { JSON($0) })]
  }
}
