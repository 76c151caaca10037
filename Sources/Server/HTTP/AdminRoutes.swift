import Core
import Crypto
import Music
import Rooms
import Store
import Transport
import Wire

/// Which rooms there are.
@MainActor
struct AdminRoutes {
  let registry: RoomRegistry
  let rooms: RoomManager
  let uploads: Uploads
  let allowsOpenRooms: Bool

  var all: [Route] {
    [
      Route("GET", "server", describe), Route("GET", "rooms", list), Route("POST", "rooms", create),
      Route("DELETE", "rooms/*", delete),
    ]
  }

  private func describe(_ call: Call) {
    let quota = uploads.quotas.quotaMegabytes(isOpen: true) << 20
    let terms: JSON = [
      "quotaBytes": JSON(quota), "lifetime": JSON(60 * call.limits.openRoomMinutes),
    ]
    call.answer(["openRooms": allowsOpenRooms ? terms : .null])
  }

  private func list(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let (offset, limit) = try call.window()
    let page = RoomRegistry.sorted(registry.all).dropFirst(offset).prefix(limit).map(listing)
    call.answer(["total": JSON(registry.all.count), "rooms": .array(page)])
  }

  private func create(_ call: Call) throws(Refusal) {
    let isOpen = allowsOpenRooms && !call.isAdmin
    if !isOpen { try call.requireAdmin() }
    let name = try call.displayName() ?? "Room"
    var options = RoomOptions()
    if isOpen {
      try call.chargeAddress(.newRoom)
      options.guestUploads = true
    }
    // A stranger may not learn which names are in use.
    let isNameInUse =
      !isOpen && registry.all.contains { $0.model.name.lowercased() == name.lowercased() }
    let room = try rooms.createRoom(named: name, options: options, isOpen: isOpen)
    call.answerWhenSaved(listing(room).merged(with: ["nameInUse": JSON(isNameInUse)]))
  }

  private func delete(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    if !(room.saved.isOpen && caller.ownsRoom) { try call.requireAdmin() }
    guard !room.saved.isFirst else {
      throw Refusal(
        .firstRoom,
        "The first room cannot be deleted. Lock it instead.")
    }
    rooms.delete(room, reason: "This room has been deleted.")
    call.answerWhenSaved([:])
  }

  private func listing(_ room: RoomController) -> JSON {
    let keys = room.saved.keys
    let own: JSON = [
      "id": JSON(room.id.text), "listenKey": JSON(keys.listener), "djKey": JSON(keys.dj),
      "hostKey": JSON(keys.host), "first": JSON(room.saved.isFirst),
    ]
    return own.merged(with: room.view.brief)
  }
}
