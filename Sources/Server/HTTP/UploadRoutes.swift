import Core
import Library
import Transport
import Wire

@MainActor
struct UploadRoutes {
  let directory: Directory
  let uploads: Uploads

  var all: [Route] {
    [
      Route("GET", "rooms/*/uploads", list), Route("POST", "rooms/*/uploads", .stream(receive)),
      Route("DELETE", "rooms/*/uploads/*", delete),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    let (room, _, role) = try call.room()
    try room.model.checkUpload(as: role)
    let (tracks, limits) = (uploads.tracks(in: room.id), directory.limits)
    call.answer([
      "bytes": JSON(uploads.ledger.bytes(in: room.id)),
      "quotaBytes": JSON(limits.roomUploadMegabytes << 20),
      "largestBytes": JSON(limits.uploadMegabytes << 20), "total": JSON(tracks.count),
      "tracks": .array(try call.page().of(tracks).map(\.briefListing)),
    ])
  }

  private func receive(_ call: Call, length: Int) throws(Refusal) -> any BodySink {
    let (room, _, role) = try call.room()
    try room.model.checkUpload(as: role)
    let queues = try call.count("queue", in: 0...1) != 0
    return try Upload(
      call.exchange, length: length, name: call.text("name") ?? "Upload", to: room.id, in: uploads
    ) { result in
      switch result {
      case .failure(let refusal): call.exchange.respond(HTTPResponse(refusal))
      case .success(let track):
        let isQueued = queues && room.submit(.enqueue([track.id], next: false)) == .applied
        call.answerWhenSaved(["track": track.listing, "queued": JSON(isQueued)])
      }
    }
  }

  private func delete(_ call: Call) throws(Refusal) {
    let (room, _, role) = try call.room()
    guard role.controlsPlayback else {
      throw Refusal(.forbidden, "Only a DJ or the host removes uploads.")
    }
    try uploads.delete(TrackID(call.arguments[1]), from: room) { call.answerWhenSaved([:]) }
  }
}
