import Core
import Library
import Music
import Rooms
import Runtime
import Store
import Transport
import Wire

/// A room's uploads.
@MainActor
struct UploadRoutes {
  let uploads: Uploads
  let scheduler: any Scheduler

  var all: [Route] {
    [
      Route("GET", "rooms/*/uploads", list), Route("POST", "rooms/*/uploads", .stream(receive)),
      Route("DELETE", "rooms/*/uploads/*", delete),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try room.model.checkUpload(by: caller, isListing: true)
    let tracks = uploads.tracks(in: room.id)
    let usage = uploads.usage(in: room.id)
    let free = uploads.quotas.freeBytes(
      for: caller.guest, isOpenRoom: room.saved.isOpen, beside: usage)
    call.answer([
      "bytes": JSON(usage.bytes), "freeBytes": JSON(free),
      "quotaBytes": JSON(uploads.quotas.quotaMegabytes(isOpen: room.saved.isOpen) << 20),
      "largestBytes": JSON(call.limits.uploadMegabytes << 20), "total": JSON(tracks.count),
      "tracks": .array(try call.page().of(tracks).map(\.briefListing)),
    ])
  }

  private func receive(_ call: Call, length: Int) throws(Refusal) -> any BodySink {
    let (room, caller) = try authorize(call)
    if caller.role == .listener { try call.charge(.vote) }
    let queues = try call.count("queue", in: 0...1) != 0
    let starts = try call.count("start", in: 0...1) == 1
    if queues { try room.model.checkPlacingUpload(by: caller) }
    func checkSender() throws(Refusal) { _ = try authorize(call) }
    let upload = try Upload(
      length: length, name: call.text("name") ?? "Upload", to: room.saved,
      in: uploads, guest: caller.guest,
      checkSender: checkSender, setReading: call.exchange.setReading
    ) { [id = room.id] result in
      switch result {
      case .failure(let refusal): call.exchange.respond(HTTPResponse(refusal))
      case .success(let track):
        do throws(Refusal) {
          // Meanwhile the sender may have been removed, or the room deleted.
          let (room, caller) = try authorize(call)
          let placement =
            queues ? try room.placeUpload(track.id, from: caller, starts: starts) : .unplaced
          call.answerWhenSaved([
            "track": track.listing, "queued": JSON(placement == .queued),
            "requested": JSON(placement == .requested),
          ])
        } catch {
          uploads.discard(
            [track.id], from: id, then: { call.exchange.respond(HTTPResponse(error)) })
        }
      }
    }
    return UploadSink(upload)
  }

  private func authorize(_ call: Call) throws(Refusal) -> (room: RoomController, caller: Caller) {
    let (room, caller) = try call.room()
    try room.model.checkUpload(by: caller)
    return (room, caller)
  }

  private func delete(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try room.model.checkDeletion(of: TrackID(call.arguments[1]), by: caller, now: scheduler.now)
    try uploads.delete(TrackID(call.arguments[1]), from: room) { call.answerWhenSaved([:]) }
  }
}
