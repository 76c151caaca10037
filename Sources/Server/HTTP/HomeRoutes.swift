import Core
import Crypto
import Rooms
import Transport
import Wire

/// The rooms that a caller has, and the household links that give several at once.
@MainActor
struct HomeRoutes {
  let home: Home
  let households: HouseholdLinks
  let members: Members
  let addresses: ServerAddresses

  var all: [Route] {
    [
      Route("GET", "home", show).paced(as: .listing),
      Route("DELETE", "rooms/*/membership", forgetRoom),
      Route("GET", "household", listLinks), Route("POST", "household", createLink),
      Route("PATCH", "household/*", changeLink), Route("DELETE", "household/*", deleteLink),
    ]
  }

  private func show(_ call: Call) throws(Refusal) {
    // This refuses a secret that is not valid.
    _ = try call.rooms()
    call.answer(home.json(key: call.secret, token: nil))
  }

  private func forgetRoom(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    members.endMembership(of: try caller.device(to: "forget a room"), in: room)
    call.answerWhenSaved([:])
  }

  private func listLinks(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let base = try call.base(among: addresses)
    call.answer(["links": .array(households.all.map { json($0, base: base) })])
  }

  private func createLink(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let base = try call.base(among: addresses)
    let fields = try call.fields()
    let link = try households.create(
      named: fields.displayName() ?? "Household", for: fields.rooms() ?? [])
    call.answerWhenSaved(json(link, base: base))
  }

  private func changeLink(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let base = try call.base(among: addresses)
    let fields = try call.fields()
    let link = try households.change(
      call.arguments[0], name: fields.displayName(), rooms: fields.rooms())
    call.answerWhenSaved(json(link, base: base))
  }

  private func deleteLink(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    try households.delete(call.arguments[0])
    call.answerWhenSaved([:])
  }

  private func json(_ link: HouseholdLink, base: String) -> JSON {
    let url = "\(base)#\(link.key)"
    return [
      "id": JSON(link.id), "name": JSON(link.name),
      "rooms": .array(link.rooms.map(\.text).sorted().map(JSON.string)), "key": JSON(link.key),
      "url": JSON(url), "qr": QRCode(url)?.json ?? .null,
    ]
  }
}
