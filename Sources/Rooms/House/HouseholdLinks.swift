package import Core
package import Crypto
package import Store

/// Keeps the household links. A change to one counts at once for the devices that came by it.
@MainActor
package final class HouseholdLinks: RoomObserver {
  private var links: [String: HouseholdLink] = [:]
  private let registry: RoomRegistry
  private let members: Members
  private let store: WriteBehindStore

  package init(
    restoring saved: [HouseholdLink], registry: RoomRegistry, members: Members,
    store: WriteBehindStore
  ) {
    self.registry = registry
    self.members = members
    self.store = store
    for link in saved {
      links[link.id] = link
      members.setHousehold(Digest(of: link.key), rooms: link.rooms)
    }
  }

  package var all: [HouseholdLink] {
    links.values.sorted { ($0.name.lowercased(), $0.id) < ($1.name.lowercased(), $1.id) }
  }

  package func link(withKey key: Digest) -> HouseholdLink? {
    links.values.first { Digest(of: $0.key) == key }
  }

  package func create(named name: String, for rooms: Set<RoomID>) throws(Refusal) -> HouseholdLink {
    guard links.count < HouseholdLink.maxCount else {
      throw Refusal(.tooManyLinks, "The server holds \(HouseholdLink.maxCount) household links.")
    }
    try check(rooms)
    let link = HouseholdLink(
      id: Secret.text(length: 6), key: Secret.key(), name: name, rooms: rooms)
    save(link)
    return link
  }

  package func change(_ id: String, name: String?, rooms: Set<RoomID>?) throws(Refusal)
    -> HouseholdLink
  {
    var link = try link(id)
    if let rooms { try check(rooms) }
    link.name = name ?? link.name
    link.rooms = rooms ?? link.rooms
    save(link)
    return link
  }

  package func delete(_ id: String) throws(Refusal) {
    let link = try link(id)
    links[id] = nil
    members.setHousehold(Digest(of: link.key), rooms: nil)
    store.record(durably: true) { $0.householdLinks[id] = .some(nil) }
  }

  package func roomWasDeleted(_ id: RoomID) {
    for var link in links.values where link.rooms.contains(id) {
      link.rooms.remove(id)
      save(link)
    }
  }

  private func link(_ id: String) throws(Refusal) -> HouseholdLink {
    guard let link = links[id] else {
      throw Refusal(.unknownLink, "There is no household link \(id.quoted).")
    }
    return link
  }

  private func check(_ rooms: Set<RoomID>) throws(Refusal) {
    guard !rooms.isEmpty else { throw Refusal(.invalidField, "\"rooms\" must list a room.") }
    for id in rooms where try registry.room(id).saved.isOpen {
      throw Refusal(.forbidden, "An open room belongs to its own host, and to no household.")
    }
  }

  private func save(_ link: HouseholdLink) {
    links[link.id] = link
    members.setHousehold(Digest(of: link.key), rooms: link.rooms)
    store.record(durably: true) { $0.householdLinks[link.id] = link }
  }
}
