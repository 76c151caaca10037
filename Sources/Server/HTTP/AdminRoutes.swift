import Core
import Crypto
import Store
import Transport
import Wire

/// Which rooms there are, and which speaker plays each.
@MainActor
struct AdminRoutes {
  let directory: Directory
  let allowsOpenRooms: Bool

  var all: [Route] {
    [
      Route("GET", "server", describe), Route("GET", "rooms", list), Route("POST", "rooms", create),
      Route("DELETE", "rooms/*", delete), Route("GET", "speakers", listSpeakers),
      Route("POST", "speakers/*", assignSpeaker),
    ]
  }

  private func describe(_ call: Call) {
    let quota = directory.uploads.ledger.quotaMegabytes(isOpen: true) << 20
    let terms: JSON = [
      "quotaBytes": JSON(quota), "lifetime": JSON(60 * directory.limits.openRoomMinutes),
    ]
    call.answer(["openRooms": allowsOpenRooms ? terms : .null])
  }

  private func list(_ call: Call) throws(Refusal) {
    try directory.access.requireAdmin(call.secret)
    let rooms = directory.rooms.values.map {
      (rank: ($0.saved.isFirst ? 0 : 1, $0.model.name.lowercased(), $0.id.text), room: $0)
    }
    let (offset, limit) = try call.window()
    let page = rooms.sorted { $0.rank < $1.rank }.dropFirst(offset).prefix(limit).map {
      listing($0.room)
    }
    call.answer(["total": JSON(rooms.count), "rooms": .array(page)])
  }

  private func create(_ call: Call) throws(Refusal) {
    let isOpen = allowsOpenRooms && !directory.access.isAdmin(call.secret)
    if !isOpen { try directory.access.requireAdmin(call.secret) }
    let name = try call.displayName() ?? "Room"
    var options = RoomOptions()
    if isOpen {
      try directory.throttle.charge(
        .newRoom, to: [.address(call.exchange.request.network)], now: EventLoop.now)
      options.guestUploads = true
    }
    call.answerWhenSaved(
      listing(try directory.createRoom(named: name, options: options, isOpen: isOpen)))
  }

  private func delete(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    if !(room.saved.isOpen && caller.ownsRoom) { try directory.access.requireAdmin(call.secret) }
    guard !room.saved.isFirst else {
      throw Refusal(
        .firstRoom,
        "The first room cannot be deleted. Lock it instead.")
    }
    directory.delete(room, saying: "This room has been deleted.")
    call.answerWhenSaved([:])
  }

  private func listing(_ room: LiveRoom) -> JSON {
    let keys = room.saved.keys
    let own: JSON = [
      "id": JSON(room.id.text), "listenKey": JSON(keys.listener), "djKey": JSON(keys.dj),
      "hostKey": JSON(keys.host), "first": JSON(room.saved.isFirst),
    ]
    return own.merged(with: room.view.brief)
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
