import Core
import Library
import Store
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
    let (room, caller) = try call.room()
    try room.model.checkUpload(by: caller, isListing: true)
    let (tracks, limits) = (uploads.tracks(in: room.id), directory.limits)
    call.answer([
      "bytes": JSON(uploads.ledger.bytes(in: room.id)),
      "quotaBytes": JSON(uploads.ledger.quotaMegabytes(isOpen: room.saved.isOpen) << 20),
      "largestBytes": JSON(limits.uploadMegabytes << 20), "total": JSON(tracks.count),
      "tracks": .array(try call.page().of(tracks).map(\.briefListing)),
    ])
  }

  private func receive(_ call: Call, length: Int) throws(Refusal) -> any BodySink {
    let (room, caller) = try admit(call)
    if caller.role == .listener { try call.charge(.vote) }
    let queues = try call.count("queue", in: 0...1) != 0
    func checkSender() throws(Refusal) { _ = try admit(call) }
    return try Upload(
      call.exchange, length: length, name: call.text("name") ?? "Upload", to: room.saved,
      in: uploads, isGuest: caller.role == .listener,
      checkSender: checkSender
    ) { [id = room.id] result in
      switch result {
      case .failure(let refusal): call.exchange.respond(HTTPResponse(refusal))
      case .success(let track):
        do throws(Refusal) {
          // Meanwhile the sender may have been removed, or the room deleted.
          let (room, caller) = try admit(call)
          if queues, room.model.options.mode == .line {
            // It is refused for a listener or a key, whose track then waits behind the line's.
            _ = room.submit(.party(.standInLine(true, nil)), id: nil, from: caller)
          }
          let isQueued =
            queues && room.arrange(.enqueue([track.id], next: false), by: .sender(caller.sender))
          call.answerWhenSaved(["track": track.listing, "queued": JSON(isQueued)])
        } catch {
          uploads.discard(
            [track.id], from: id, then: { call.exchange.respond(HTTPResponse(error)) })
        }
      }
    }
  }

  private func admit(_ call: Call) throws(Refusal) -> (room: LiveRoom, caller: Caller) {
    let (room, caller) = try call.room()
    try room.model.checkUpload(by: caller)
    return (room, caller)
  }

  private func delete(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try room.model.checkDeletion(of: TrackID(call.arguments[1]), by: caller, now: EventLoop.now)
    try uploads.delete(TrackID(call.arguments[1]), from: room) { call.answerWhenSaved([:]) }
  }
}
