import Core
import Crypto
import Store
import Transport
import Wire

/// The ways into a room: links, their QR codes, and short codes.
@MainActor
struct InvitationRoutes {
  private static let maxBase = 300

  let directory: Directory
  let addresses: ServerAddresses

  var all: [Route] {
    [
      Route("GET", "rooms/*/links", showLinks).paced(as: .listing),
      Route("POST", "rooms/*/links", replaceLink).paced(as: .listing),
      Route("POST", "rooms/*/code", makeCode).paced(as: .listing),
      Route("POST", "join", redeemCode),
    ]
  }

  private func showLinks(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    call.answer(links(of: room, for: caller, base: try base(of: call)))
  }

  private func replaceLink(_ call: Call) throws(Refusal) {
    let (dispatcher, base) = (try call.dispatcher(), try base(of: call))
    try dispatcher.replaceLink(of: call.fields().roomRole())
    call.answerWhenSaved(links(of: dispatcher.room, for: dispatcher.caller, base: base))
  }

  private func makeCode(_ call: Call) throws(Refusal) {
    var random = SystemRandomNumberGenerator()
    let code = directory.codes.code(
      for: try call.room().room.id, now: EventLoop.now, using: &random)
    call.answer(["code": JSON(code.text), "expiresIn": JSON(Int(code.lasts.seconds))])
  }

  /// Only wrong codes are counted, but once there have been too many, a right one waits too.
  private func redeemCode(_ call: Call) throws(Refusal) {
    let (typed, now) = (try call.fields().joinCode(), EventLoop.now)
    let payers = [Throttle.Payer.address(call.exchange.request.network), .everyone]
    try directory.throttle.check(.wrongCode, for: payers, now: now)
    guard let room = directory.codes.room(for: typed, now: now).flatMap({ directory.rooms[$0] })
    else {
      try directory.throttle.charge(.wrongCode, to: payers, now: now)
      throw Refusal(
        .unknownCode,
        "No room has that code. It has \(JoinCodes.digits) digits, and may have expired.")
    }
    let key = room.saved.keys.listener
    _ = try directory.access.authorize(Digest(of: key), in: room.id)
    call.answer(["id": JSON(room.id.text), "listenKey": JSON(key)])
  }

  /// A role that was given by hand can be taken back, so it does not come with its link.
  private func links(of room: LiveRoom, for caller: Caller, base: String) -> JSON {
    let best: Role = caller.ownsRoom ? .host : caller.role >= .host ? .dj : .listener
    let links = RoomKeys.roles.filter { $0 <= best }.map { role -> JSON in
      let url = ServerAddresses.link(under: base, room: room.id, key: room.saved.keys[role])
      return [
        "role": JSON(role.rawValue), "key": JSON(room.saved.keys[role]), "url": JSON(url),
        "qr": QRCode(url)?.json ?? .null,
      ]
    }
    return ["base": JSON(base), "links": .array(links)]
  }

  private func base(of call: Call) throws(Refusal) -> String {
    let (request, scheme) = (
      call.exchange.request, call.exchange.request.isSecure ? "https" : "http"
    )
    let given =
      call.text("base") ?? request.headers[.host].map { "\(scheme)://\($0)\(request.prefix)" }
    guard let given else { return addresses.base }
    guard ["http://", "https://"].contains(where: given.hasPrefix),
      given.utf8.count <= Self.maxBase,
      given.utf8.allSatisfy({ (33...126).contains($0) && $0 != 35 && $0 != 63 })
    else {
      throw Refusal(
        .invalidField, "\"base\" must be the server's address, such as https://example.org/music/.")
    }
    return addresses.shareable(given.hasSuffix("/") ? given : given + "/")
  }
}
