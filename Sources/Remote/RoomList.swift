import Core
import Transport
import Wire

/// All of a server's rooms, as the admin sees them.
struct RoomList {
  private static let pageSize = 500
  /// The most that `--max-rooms` allows.
  private static let maxRooms = 1_000_000

  let rooms: [JSON]

  func report(server: ServerAddress, secondsSince1970 now: Int) -> Report {
    var lines: [String] = []
    var listed: [JSON] = []
    for room in rooms {
      func link(_ keyName: String) -> String? {
        guard let id = room["id"]?.text, let key = room[keyName]?.text else { return nil }
        return "\(server.url)/r/\(id.percentEscaped)#\(key.percentEscaped)"
      }
      let listener = link("listenKey")
      let dj = link("djKey")
      let host = link("hostKey")
      if !lines.isEmpty { lines.append("") }
      lines.append(Self.heading(of: room, now: now))
      for (role, link) in [("Listener", listener), ("DJ      ", dj), ("Host    ", host)] {
        if let link { lines.append("  \(role)  \(link)") }
      }
      let links: JSON = ["listener": JSON(listener), "dj": JSON(dj), "host": JSON(host)]
      listed.append(room.merged(with: ["links": links]))
    }
    return Report(
      lines: lines.isEmpty ? ["There are no rooms."] : lines,
      json: ["total": JSON(rooms.count), "rooms": .array(listed)])
  }

  private static func heading(of room: JSON, now: Int) -> String {
    let members = room["memberCount"]?.count ?? 0
    var facts = [members.of("member")]
    if room["locked"]?.flag == true { facts.append("locked") }
    if let expiry = room["expires"]?.number {
      facts.append("expires in \(DisplayText.clock(expiry - Double(now)))")
    }
    if let track = room["track"], track != .null {
      facts.append(
        (room["playing"]?.flag == true ? "playing " : "paused on ") + DisplayText.track(track))
    }
    return "\(room["name"]?.line() ?? "Room"): \(facts.joined(separator: ", "))"
  }
}

extension RoomList {
  /// The address that the server would give to guests, as `server` may be good only on its machine.
  func sharedAddress(of server: ServerAddress, from api: API) -> ServerAddress {
    guard let id = rooms.first?["id"]?.text else { return server }
    let answer = try? api.call(
      "/api/rooms/\(id.percentEscaped)/links?base=\(server.url.percentEscaped)")
    return answer?["base"]?.text.flatMap(ServerAddress.init) ?? server
  }

  init(from api: API) throws(RemoteError) {
    var rooms: [JSON] = []
    while rooms.count < Self.maxRooms {
      let answer = try api.call("/api/rooms?limit=\(Self.pageSize)&offset=\(rooms.count)")
      guard let page = answer["rooms"]?.elements, let total = answer["total"]?.count else {
        throw .badAnswer("The server's answer is not a list of rooms.")
      }
      rooms += page
      if page.count < Self.pageSize || rooms.count >= total { break }
    }
    self.rooms = rooms
  }
}
