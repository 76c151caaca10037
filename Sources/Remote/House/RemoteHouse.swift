import Core
import Transport
import Wire

/// Runs commands about rooms, groups, speakers and household links, over HTTP.
struct RemoteHouse {
  let api: API
  /// The route of the room that the link names, if it names one.
  let linkedPath: String?
  /// The room that `--room` names.
  let named: String?

  /// The room that a command is for.
  func room() throws(RemoteError) -> RemoteRoom {
    if let named { return room(id: try roomID(named)) }
    guard let linkedPath else { throw .usage("That link names no room. Choose one with --room.") }
    return RemoteRoom(api: api, path: linkedPath)
  }

  func perform(_ command: HouseCommand) throws(RemoteError) -> Report {
    switch command {
    case .rooms: return try listRooms()
    case .create(let name):
      let made = try api.call("/api/rooms", body: ["name": JSON(name)])
      let note = made["nameInUse"]?.flag == true ? " Another room has that name too." : ""
      return Report(lines: ["Created \(Self.name(of: made)).\(note)"], json: made)
    case .rename(let name): return try send("setOptions", ["name": JSON(name)], done: "Renamed.")
    case .delete:
      return Report(lines: ["Deleted."], json: try api.call(room().path, method: "DELETE"))
    case .group(let name): return try regroup([room()], with: JSON(try roomID(name)))
    case .everywhere:
      let leader = try Self.leaderID(of: listing())
      let others = try rooms().filter { $0["mayGroup"]?.flag == true && Self.id(of: $0) != leader }
      guard !others.isEmpty else {
        throw RemoteError(code: "no_match", message: "This key may group no other room.")
      }
      return try regroup(others.map { room(id: Self.id(of: $0)) }, with: JSON(leader))
    case .ungroup:
      let followers = try listing()["followers"]?.elements?.compactMap(\.text) ?? []
      return try regroup(followers.map(room(id:)) + [room()], with: .null)
    case .move(let name):
      try room().send(["type": "moveMusic", "to": JSON(try roomID(name))])
      return try listRooms()
    case .groupVolume(let change): return try groupVolume(change)
    case .maxVolume(let change): return try maxVolume(change)
    case .sleep(let fields):
      let isOff = fields["after"] == .null
      return try send("sleep", fields, done: "The sleep timer is \(isOff ? "off" : "set").")
    case .alarms: return try RemoteAlarms(room: room()).list()
    case .addAlarm(let request): return try RemoteAlarms(room: room()).add(request)
    case .enableAlarm(let id, let isOn): return try RemoteAlarms(room: room()).enable(id, isOn)
    case .deleteAlarm(let id): return try RemoteAlarms(room: room()).delete(id)
    case .speakers: return try listSpeakers()
    case .assign(let name):
      return try changeSpeaker(name, ["room": JSON(Self.id(of: try listing()))])
    case .unassign(let name): return try changeSpeaker(name, ["room": .null])
    case .nameSpeaker(let old, let name): return try changeSpeaker(old, ["name": JSON(name)])
    case .pair(let left, let right):
      let members = try api.call(room().path + "?limit=0")["members"]
      let fields: JSON = [
        "left": try Self.find(left, among: members, "device")["id"] ?? .null,
        "right": try Self.find(right, among: members, "device")["id"] ?? .null,
      ]
      return try send("pair", fields, done: "They are a stereo pair.")
    case .householdLinks:
      let answer = try api.call("/api/household")
      let lines = answer["links"]?.elements?.map(Self.line(ofLink:)) ?? []
      return Report(lines: lines.isEmpty ? ["There are no household links."] : lines, json: answer)
    case .addHouseholdLink(let name, let names): return try addLink(name, to: names)
    case .changeHouseholdLink(let name, let names):
      let rooms = JSON.array(try names.map(roomID).map(JSON.string))
      let link = try api.call(path(ofLink: name), method: "PATCH", body: ["rooms": rooms])
      return Report(lines: [Self.line(ofLink: link)], json: link)
    case .deleteHouseholdLink(let name):
      return Report(lines: ["Deleted."], json: try api.call(path(ofLink: name), method: "DELETE"))
    }
  }

  // MARK: Rooms

  private func rooms() throws(RemoteError) -> [JSON] {
    guard let rooms = try api.call("/api/home")["rooms"]?.elements else {
      throw .badAnswer("The server's answer is not a list of rooms.")
    }
    return rooms
  }

  private func room(id: String) -> RemoteRoom {
    RemoteRoom(api: api, path: "/api/rooms/" + id.percentEscaped)
  }

  private func roomID(_ name: String) throws(RemoteError) -> String {
    Self.id(of: try Self.find(name, among: .array(rooms()), "room"))
  }

  /// The state of the room that a command is for.
  private func listing() throws(RemoteError) -> JSON { try api.call(room().path + "?limit=0") }

  private func listRooms() throws(RemoteError) -> Report {
    let rooms = try rooms()
    let lines = rooms.map { room in
      let track = room["track"].flatMap { $0 == .null ? nil : DisplayText.track($0) }
      let facts = [
        room["leader"]?["name"]?.line().map { "with \($0)" },
        track.map { (room["playing"]?.flag == true ? "playing " : "paused on ") + $0 },
        "volume \(DisplayText.percent(room["volume"]?.number ?? 0))",
      ]
      return "\(Self.name(of: room)): " + facts.compactMap(\.self).joined(separator: ", ")
    }
    return Report(lines: lines, json: ["rooms": .array(rooms)])
  }

  private func send(_ type: JSON, _ fields: JSON, done: String) throws(RemoteError) -> Report {
    Report(lines: [done], json: ["outcome": try room().send(fields.merged(with: ["type": type]))])
  }

  private func regroup(_ rooms: [RemoteRoom], with leader: JSON) throws(RemoteError) -> Report {
    for room in rooms { try room.send(["type": "group", "with": leader]) }
    return try listRooms()
  }

  private func groupVolume(_ change: VolumeChange?) throws(RemoteError) -> Report {
    let leader = try Self.leaderID(of: listing())
    func loudest() throws(RemoteError) -> Double {
      try rooms().filter { Self.leaderID(of: $0) == leader }.compactMap { $0["volume"]?.number }
        .max()
        ?? 0
    }
    if let new = try change?.applied(to: loudest()) {
      try room().send(["type": "setGroupVolume", "volume": JSON(new)])
    }
    let volume = try loudest()
    return Report(
      lines: ["Group volume \(DisplayText.percent(volume))"], json: ["volume": JSON(volume)])
  }

  private func maxVolume(_ change: VolumeChange?) throws(RemoteError) -> Report {
    var volume = try listing()["options"]?["maxVolume"]?.number ?? 1
    if let change {
      volume = change.applied(to: volume)
      try room().send(["type": "setOptions", "maxVolume": JSON(volume)])
    }
    return Report(
      lines: ["Maximum volume \(DisplayText.percent(volume))"], json: ["maxVolume": JSON(volume)])
  }

  // MARK: Speakers and links

  private func listSpeakers() throws(RemoteError) -> Report {
    let answer = try api.call("/api/speakers")
    let rooms = try rooms()
    let lines = (answer["speakers"]?.elements ?? []).map { speaker in
      let room = rooms.first { $0["id"] == speaker["room"] }.map(Self.name)
      return "\(Self.id(of: speaker))  \(Self.name(of: speaker)): \(room ?? "waiting for a room")"
    }
    return Report(lines: lines.isEmpty ? ["No speaker is connected."] : lines, json: answer)
  }

  private func changeSpeaker(_ name: String, _ change: JSON) throws(RemoteError) -> Report {
    let speaker = try Self.find(name, among: api.call("/api/speakers")["speakers"], "speaker")
    _ = try api.call("/api/speakers/" + Self.id(of: speaker).percentEscaped, body: change)
    return try listSpeakers()
  }

  /// With no rooms named, the link gets all that there are.
  private func addLink(_ name: String, to names: [String]) throws(RemoteError) -> Report {
    let ids =
      names.isEmpty
      ? try rooms().filter { $0["mayGroup"]?.flag == true }.map(Self.id) : try names.map(roomID)
    let link = try api.call(
      "/api/household", body: ["name": JSON(name), "rooms": .array(ids.map(JSON.string))])
    return Report(lines: [Self.line(ofLink: link)], json: link)
  }

  private func path(ofLink name: String) throws(RemoteError) -> String {
    let link = try Self.find(name, among: api.call("/api/household")["links"], "link")
    return "/api/household/" + Self.id(of: link).percentEscaped
  }

  private static func line(ofLink link: JSON) -> String {
    let count = link["rooms"]?.elements?.count ?? 0
    return "\(name(of: link)) (\(count.of("room")))  \(link["url"]?.line(limit: 400) ?? "")"
  }

  // MARK: Names

  private static func id(of item: JSON) -> String {
    item["id"]?.line() ?? item["id"]?.count.map(String.init) ?? ""
  }

  private static func name(of item: JSON) -> String { item["name"]?.line() ?? "Unnamed" }

  private static func leaderID(of room: JSON) -> String {
    room["leader"]?["id"]?.line() ?? id(of: room)
  }

  /// The one item with this id, or with this name in any letter case.
  private static func find(_ wanted: String, among list: JSON?, _ noun: String) throws(RemoteError)
    -> JSON
  {
    let items = list?.elements ?? []
    if let item = items.first(where: { id(of: $0) == wanted }) { return item }
    let matches = items.filter { name(of: $0).lowercased() == wanted.lowercased() }
    if matches.count == 1 { return matches[0] }
    let message =
      matches.isEmpty
      ? "This key has no \(noun) of that name. It has: "
        + items.prefix(20).map(name).joined(separator: ", ")
      : "Several have that name. Give the \(noun)'s id: "
        + matches.prefix(20).map(id).joined(separator: ", ")
    throw RemoteError(code: "no_match", message: message + (items.isEmpty ? "none." : "."))
  }
}
