import Core
package import Crypto
import Store
package import Wire

/// Lists the rooms that someone's secrets open, with what the home page shows of each.
@MainActor
package struct Home {
  private typealias Entry = (room: RoomController, caller: Caller, isByKey: Bool)

  private static let maxRooms = 500

  private let registry: RoomRegistry
  private let members: Members
  private let speakers: Speakers
  private let alarms: Alarms
  private let households: HouseholdLinks

  package init(
    registry: RoomRegistry, members: Members, speakers: Speakers, alarms: Alarms,
    households: HouseholdLinks
  ) {
    self.registry = registry
    self.members = members
    self.speakers = speakers
    self.alarms = alarms
    self.households = households
  }

  /// A secret that is not valid opens nothing.
  package func json(key: Digest?, token: Digest?) -> JSON {
    let entries = entries(key: key, token: token)
    let byID = Dictionary(uniqueKeysWithValues: entries.map { ($0.room.id, $0) })
    let listed = RoomRegistry.sorted(entries.map(\.room)).prefix(Self.maxRooms)
    let isAdmin = members.access.isAdmin(key)
    return [
      "admin": JSON(isAdmin), "household": JSON(key.flatMap(households.link)?.name),
      "total": JSON(entries.count), "rooms": .array(listed.compactMap { byID[$0.id] }.map(json)),
      "speakers": isAdmin ? speakers.listing(withAbsent: true) : .null,
      "nearby": isAdmin ? speakers.nearby : .null,
    ]
  }

  /// A number that is cheap to find, and differs after most changes to `json`.
  package func revision(key: Digest?, token: Digest?) -> Int {
    entries(key: key, token: token).reduce(speakers.revision) {
      $0 &+ $1.room.broadcast.revision &+ 1
    }
  }

  /// Where both secrets open a room, the one with more rights counts.
  private func entries(key: Digest?, token: Digest?) -> [Entry] {
    var entries: [RoomID: Entry] = [:]
    for (secret, isByKey) in [(key, true), (token, false)] {
      for (id, caller) in callers(holding: secret) {
        guard let room = registry[id] else { continue }
        if let best = entries[id]?.caller, best.manages(id) || best.role >= caller.role { continue }
        entries[id] = (room, caller, isByKey)
      }
    }
    return Array(entries.values)
  }

  private func callers(holding secret: Digest?) -> [RoomID: Caller] {
    guard members.access.isAdmin(secret) else {
      return (try? members.access.callers(holding: secret)) ?? [:]
    }
    return Dictionary(uniqueKeysWithValues: registry.all.map { ($0.id, Caller(key: .admin)) })
  }

  private func json(_ entry: Entry) -> JSON {
    let (room, caller, isByKey) = entry
    let controller = room.leader.map { members.access.caller(caller, inOther: $0.id) } ?? caller
    let setsAlarms = caller.maySetAlarms(in: room.id) && !room.saved.isOpen
    let devices = caller.manages(room.id) ? room.model.roster.listing.map(\.json) : nil
    let rights: JSON = [
      "id": JSON(room.id.text), "first": JSON(room.saved.isFirst),
      "role": JSON(caller.role.rawValue), "byKey": JSON(isByKey),
      "mayControl": JSON(controller.map(room.heard.model.allowsControl) ?? false),
      "mayGroup": JSON(caller.manages(room.id) && !room.saved.isOpen),
      "maySetAlarms": JSON(setsAlarms),
      "nextAlarm": JSON(setsAlarms ? alarms.nextDate(in: room.id) : nil),
      "members": devices.map(JSON.array) ?? .null,
    ]
    return rights.merged(with: room.view.brief)
  }
}
