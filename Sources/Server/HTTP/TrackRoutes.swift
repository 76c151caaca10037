import Core
import Crypto
import Library
import Media
import Posix
import Transport
import Wire

/// One track: its details, its cover and its waveform.
@MainActor
struct TrackRoutes {
  let directory: Directory
  let library: MusicLibrary
  let covers: Covers

  var all: [Route] {
    [
      Route("GET", "tracks/*") { call throws(Refusal) in call.answer(try file(call).track.listing)
      },
      Route("GET", "tracks/*/cover", showCover), Route("GET", "tracks/*/waveform", showWaveform),
    ]
  }

  private func showCover(_ call: Call) throws(Refusal) {
    let (file, size) = (try pictured(call), try call.count("size", in: 16...2048) ?? 512)
    // The key changes with the cover, so an address that holds it never goes stale.
    let caching =
      call.text("key") == file.track.pictureKey ? "max-age=31536000, immutable" : "no-cache"
    try covers.jpeg(of: file, size: size) { result in
      switch result {
      case .failure(let refusal): call.exchange.respond(HTTPResponse(refusal))
      case .success(let jpeg):
        let headers = [
          ("Content-Type", "image/jpeg"), ("Cache-Control", "private, \(caching)"),
          ("X-Content-Type-Options", "nosniff"),
        ]
        call.exchange.respond(HTTPResponse(status: 200, headers: headers, body: jpeg))
      }
    }
  }

  private func showWaveform(_ call: Call) throws(Refusal) {
    let file = try pictured(call)
    let (from, to) = (try call.seconds("from") ?? 0, try call.seconds("to"))
    let points = try call.count("points", in: 1...10_000) ?? 1000
    guard from < to ?? .infinity else {
      throw Refusal(.invalidField, "\"to\" must be after \"from\".")
    }
    let notYet = Refusal(.notAnalysed, "That track has not been analysed yet. Try again soon.")
    guard file.analysis != nil else {
      library.analyser.hurry([file.track.id])
      throw notYet
    }
    directory.services.journal.readWaveform(of: file.track.id) {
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

  private func pictured(_ call: Call) throws(Refusal) -> LibraryFile {
    guard let key = call.text("key"), let file = library.catalog[TrackID(call.arguments[0])],
      library.folders.serves(file), Digest(of: key) == Digest(of: file.track.pictureKey)
    else { return try self.file(call) }
    return file
  }

  /// For those who could queue it, and for the rooms that have.
  private func file(_ call: Call) throws(Refusal) -> LibraryFile {
    let (id, roles) = (TrackID(call.arguments[0]), try directory.access.roles(of: call.secret))
    let isVisible = roles?.contains { room, role in
      (role.controlsPlayback && library.offers(id, to: room))
        || directory.rooms[room]?.model.playback.queue.entries.contains { $0.track == id } == true
    }
    guard isVisible ?? true, let file = library.catalog[id], library.folders.serves(file) else {
      throw Refusal(.unknownTrack, "The library has no track \(id.text.quoted).")
    }
    return file
  }
}
