/// A link that gives a member of the household control of some rooms. Its key is a DJ's in each of
/// them, and also groups them and sets their alarms.
package struct HouseholdLink: Equatable, Sendable {
  package static let maxCount = 100

  package let id: String
  package let key: String
  package var name: String
  package var rooms: Set<RoomID>

  package init(id: String, key: String, name: String, rooms: Set<RoomID>) {
    self.id = id
    self.key = key
    self.name = name
    self.rooms = rooms
  }
}
