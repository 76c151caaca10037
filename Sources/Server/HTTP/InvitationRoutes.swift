import Core
import Crypto
import Outputs
import Rooms
import Store
import Transport
import Wire

/// The ways into a room: links, their QR codes, short codes, and the stream's address.
@MainActor
struct InvitationRoutes {
  let invitations: Invitations
  let streams: HTTPStreamOutput
  let addresses: ServerAddresses

  var all: [Route] {
    [
      Route("GET", "rooms/*/links", showLinks).paced(as: .listing),
      Route("POST", "rooms/*/links", replaceLink).paced(as: .listing),
      Route("POST", "rooms/*/stream", replaceStream).paced(as: .listing),
      Route("POST", "rooms/*/code", makeCode).paced(as: .listing),
      Route("POST", "join", redeemCode),
    ]
  }

  private func showLinks(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    call.answer(links(of: room, for: caller, base: try call.base(among: addresses)))
  }

  private func replaceLink(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    let base = try call.base(among: addresses)
    try invitations.replaceLink(of: call.fields().roomRole(), in: room, by: caller)
    streams.disconnectReaders(of: room.id)
    call.answerWhenSaved(links(of: room, for: caller, base: base))
  }

  private func replaceStream(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    let base = try call.base(among: addresses)
    try invitations.replaceStreamKey(of: room, by: caller)
    streams.disconnectReaders(of: room.id)
    call.answerWhenSaved(links(of: room, for: caller, base: base))
  }

  private func makeCode(_ call: Call) throws(Refusal) {
    let code = invitations.code(for: try call.room().room.id)
    call.answer(["code": JSON(code.text), "expiresIn": JSON(Int(code.lasts.seconds))])
  }

  private func redeemCode(_ call: Call) throws(Refusal) {
    let room = try invitations.redeem(
      code: call.fields().joinCode(), from: call.exchange.request.network)
    call.answer(["id": JSON(room.id.text), "listenKey": JSON(room.saved.keys.listener)])
  }

  private func links(of room: RoomController, for caller: Caller, base: String) -> JSON {
    let links = RoomKeys.roles.filter { $0 <= caller.bestVisibleLink }.map { role -> JSON in
      let url = ServerAddresses.link(under: base, room: room.id, key: room.saved.keys[role])
      return [
        "role": JSON(role.rawValue), "key": JSON(room.saved.keys[role]), "url": JSON(url),
        "qr": QRCode(url)?.json ?? .null,
      ]
    }
    let stream = StreamRoutes.address(of: room.saved, under: base)
    return ["base": JSON(base), "links": .array(links), "streamUrl": JSON(stream)]
  }
}

extension Call {
  private static let maxBase = 300

  /// What a link for someone else starts with. It ends in a slash.
  func base(among addresses: ServerAddresses) throws(Refusal) -> String {
    let request = exchange.request
    let scheme = request.isSecure ? "https" : "http"
    let given =
      text("base") ?? request.headers[.host].map { "\(scheme)://\($0)\(request.prefix)" }
    guard let given else { return addresses.base }
    guard ["http://", "https://"].contains(where: given.hasPrefix),
      given.utf8.count <= Self.maxBase,
      given.utf8.allSatisfy({ (33...126).contains($0) && !"#?".utf8.contains($0) })
    else {
      throw Refusal(
        .invalidField, "\"base\" must be the server's address, such as https://example.org/music/.")
    }
    return addresses.shareable(given.hasSuffix("/") ? given : given + "/")
  }
}
