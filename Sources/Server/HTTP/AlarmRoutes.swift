import Core
import Rooms
import Store
import Transport
import Wire

/// A room's alarms.
@MainActor
struct AlarmRoutes {
  let alarms: Alarms

  var all: [Route] {
    [
      Route("GET", "rooms/*/alarms", list),
      Route("POST", "rooms/*/alarms", set).paced(as: .listing),
      Route("PATCH", "rooms/*/alarms/*", set).paced(as: .listing),
      Route("DELETE", "rooms/*/alarms/*", delete),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    call.answer(["alarms": .array(alarms.all(in: try room(call).id).map(alarms.json))])
  }

  private func set(_ call: Call) throws(Refusal) {
    try alarms.set(call.arguments.dropFirst().first, in: room(call), to: AlarmChange(call.fields()))
    {
      switch $0 {
      case .success(let alarm): call.answerWhenSaved(alarms.json(alarm))
      case .failure(let refusal): call.answer(result: .failure(refusal))
      }
    }
  }

  private func delete(_ call: Call) throws(Refusal) {
    try alarms.delete(call.arguments[1], in: room(call).id)
    call.answerWhenSaved([:])
  }

  private func room(_ call: Call) throws(Refusal) -> RoomController {
    let (room, caller) = try call.room()
    guard caller.maySetAlarms(in: room.id) else {
      throw Refusal(.forbidden, "Only the host or the household may see and set alarms.")
    }
    guard !room.saved.isOpen else { throw Refusal(.forbidden, "An open room has no alarms.") }
    return room
  }
}
