import Core
import Crypto
import Store
import Wire

@MainActor
struct RoomRoutes {
  let directory: Directory

  var all: [Route] {
    [
      Route("POST", "rooms", create), Route("GET", "rooms/*", show),
      Route("POST", "rooms/*/intents", submit), Route("GET", "speakers", listSpeakers),
      Route("POST", "speakers/*", assignSpeaker),
    ]
  }

  private func create(_ call: Call) throws(Refusal) {
    try directory.access.requireAdmin(call.secret)
    let name = try call.displayName()
    let room = try directory.createRoom(named: name ?? "Room").saved
    call.answerWhenSaved([
      "id": JSON(room.id.text), "listenKey": JSON(room.keys.listener), "djKey": JSON(room.keys.dj),
      "hostKey": JSON(room.keys.host),
    ])
  }

  private func show(_ call: Call) throws(Refusal) {
    let (room, (offset, limit)) = (try call.room().room, try call.window())
    let isWhole = call.text("offset") == nil && call.text("limit") == nil
    let queue = isWhole ? room.wholeQueue : room.view.queue(offset: offset, limit: limit)
    call.answer(room.view.full(id: room.id.text, queue: queue))
  }

  private func submit(_ call: Call) throws(Refusal) {
    let (room, sender, role) = try call.room()
    let fields = try call.fields()
    let id = try fields.intentID()
    let outcome = directory.submit(
      try RoomIntent(fields), id: id, to: room, from: sender, role: role)
    switch outcome {
    case .refused(let refusal): throw refusal
    case .applied: call.answerWhenSaved(outcome.json(id: id))
    case .accepted, .superseded: call.answer(outcome.json(id: id))
    }
  }

  private func listSpeakers(_ call: Call) throws(Refusal) {
    try directory.access.requireAdmin(call.secret)
    call.answer(["speakers": .array(directory.speakers.listing)])
  }

  private func assignSpeaker(_ call: Call) throws(Refusal) {
    try directory.access.requireAdmin(call.secret)
    let speaker = MemberID(Int(call.arguments[0]) ?? 0)
    try directory.speakers.assign(speaker, to: call.fields().assignedRoom())
    call.answerWhenSaved(["speakers": .array(directory.speakers.listing)])
  }
}
