/// A level of rights in a room. Each role may do all that the ones before it may.
package enum Role: String, CaseIterable, Comparable, Sendable {
  case listener
  case dj
  case host
  case admin

  package static func < (left: Role, right: Role) -> Bool {
    allCases.prefix { $0 != right }.contains(left)
  }
}

/// A device's public number. Its token is the secret.
package struct MemberID: Hashable, Sendable {
  package let number: Int

  package init(_ number: Int) {
    self.number = number
  }
}

/// Who sent an intent: a device, or a script with a key. Scripts that share a key count as one.
package enum Sender: Hashable, Sendable {
  case member(MemberID)
  case key(Role)

  package var member: MemberID? {
    if case .member(let id) = self { id } else { nil }
  }
}

/// Who is asking something of a room, and their rights in it.
package struct Caller: Equatable, Sendable {
  package let sender: Sender
  package internal(set) var role: Role
  package var isMuted = false
  /// The role of the best invitation link that the caller has presented, if that link is still
  /// valid.
  package var link: Role?
  /// The rooms of the household link that the caller has presented.
  package var household: Set<RoomID> = []
  /// The network that the request came from.
  package var address: String?

  /// A script with a key.
  package init(key role: Role) {
    sender = .key(role)
    self.role = role
    link = role
  }

  package init(_ member: MemberID, role: Role) {
    sender = .member(member)
    self.role = role
  }

  /// Nil for a DJ or above.
  package var guest: Guest? { role == .listener ? Guest(sender: sender, address: address) : nil }

  /// Whether the caller is a host by link rather than by promotion. A promoted host cannot moderate
  /// such an owner.
  package var ownsRoom: Bool { role >= .host && link ?? .listener >= .host }

  /// The best of the room's links that the caller may see. A promotion can be taken back, so it
  /// does not reveal that role's link.
  package var bestVisibleLink: Role {
    if ownsRoom { return .host }
    return role >= .host ? .dj : .listener
  }

  /// Whether the caller may group a room, and move music to or from it.
  package func manages(_ room: RoomID) -> Bool { role == .admin || household.contains(room) }

  package func checkManaging(_ rooms: [RoomID]) throws(Refusal) {
    guard !rooms.allSatisfy(manages) else { return }
    throw Refusal(
      .forbidden, "Only the admin, or a household link to all the rooms concerned, may do that.")
  }

  package func maySetAlarms(in room: RoomID) -> Bool { role >= .host || manages(room) }

  package func checkReplacing(linkOf role: Role) throws(Refusal) {
    try require(.host, to: "replace a link")
    guard role < .host || ownsRoom else {
      throw Refusal(.forbidden, "Only someone who holds the host's link may replace it.")
    }
  }

  package func require(_ least: Role, to action: String) throws(Refusal) {
    guard role < least else { return }
    let who = [.dj: "a DJ or the host", .host: "the host"][least as Role] ?? "the admin"
    throw Refusal(.forbidden, "Only \(who) may \(action).")
  }

  package func device(to action: String) throws(Refusal) -> MemberID {
    guard let member = sender.member else {
      throw Refusal(.forbidden, "Only a device may \(action), and a key is not one. Use its token.")
    }
    return member
  }

  package func requireUnmuted() throws(Refusal) {
    if isMuted { throw Refusal(.muted, "The host has muted you in this room.") }
  }
}
