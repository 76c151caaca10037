/// Identifies a room.
package struct RoomID: Hashable, Sendable {
  package let text: String

  package init(_ text: String) {
    self.text = text
  }
}
