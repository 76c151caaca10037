/// What a secret may do with the library and the podcasts. Those belong to no room, so the rights
/// come from all the rooms that the secret opens.
package struct LibraryRights {
  /// The holder's role in one room, and what that room allows.
  package struct Grant {
    let room: RoomID
    let role: Role
    let isOpenRoom: Bool
    let showsLibrary: Bool

    package init(room: RoomID, role: Role, isOpenRoom: Bool, showsLibrary: Bool) {
      self.room = room
      self.role = role
      self.isOpenRoom = isOpenRoom
      self.showsLibrary = showsLibrary
    }
  }

  /// Nil for the admin token, which has every right.
  private let grants: [Grant]?

  package init(_ grants: [Grant]?) {
    self.grants = grants
  }

  /// Checks that the holder can queue or request from the library in some room.
  package func checkBrowsing() throws(Refusal) {
    guard allows({ !$0.isOpenRoom && $0.showsLibrary }) else {
      throw Refusal(
        .forbidden,
        "The library is for DJs, and for listeners where requests are on. Open rooms have none.")
    }
  }

  package var allowsEditing: Bool { allows { !$0.isOpenRoom && $0.role >= .dj } }

  /// Checks that the holder may change the library, and see the parts that guests do not. Returns
  /// the rooms that give the right, or nil for the admin.
  @discardableResult package func checkEditing() throws(Refusal) -> [RoomID]? {
    let rooms = grants?.filter { !$0.isOpenRoom && $0.role >= .dj }.map(\.room)
    guard rooms != [] else {
      throw Refusal(.forbidden, "Only a DJ, a host or the admin may do that with the library.")
    }
    return rooms
  }

  package func checkSubscribing(allowsHosts: Bool) throws(Refusal) {
    let least: Role = allowsHosts ? .host : .admin
    guard allows({ $0.role >= ($0.isOpenRoom ? .admin : least) }) else {
      throw Refusal(
        .forbidden,
        "Only \(allowsHosts ? "a host or " : "")the admin may add or remove podcasts and stations.")
    }
  }

  private func allows(_ isEnough: (Grant) -> Bool) -> Bool {
    grants?.contains(where: isEnough) ?? true
  }
}
