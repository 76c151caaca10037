/// What a device is, in whichever room.
package struct Profile: Equatable, Sendable {
  package var name: String
  package var settings = DeviceSettings()
  /// A Snapcast client, as opposed to a browser or a program with a socket.
  package let isSpeaker: Bool

  package init(name: String, isSpeaker: Bool = false) {
    self.name = name
    self.isSpeaker = isSpeaker
  }
}

package struct Member: Equatable, Sendable {
  package let id: MemberID
  package var profile: Profile
  package let role: Role

  package init(id: MemberID, profile: Profile, role: Role) {
    self.id = id
    self.profile = profile
    self.role = role
  }
}

/// Who is in a room. A device with several sockets open is one member.
package struct Roster: Sendable {
  /// Members are listed up to here and only counted beyond, so a crowd's joins stay cheap.
  package static let longestListing = 50

  private var present: [MemberID: (member: Member, sockets: Int)] = [:]
  private var listed: [MemberID] = []
  private var sockets = 0
  private let limit: Int

  init(limit: Int) {
    self.limit = limit
  }

  package var count: Int { present.count }
  package var listing: [Member] { listed.compactMap { present[$0]?.member } }

  package subscript(id: MemberID) -> Member? { present[id]?.member }

  package func checkSpace() throws(Refusal) {
    guard sockets < limit else {
      throw Refusal(.roomFull, "The room is full: it holds \(limit) listeners.")
    }
  }

  package mutating func join(_ member: Member) {
    let earlier = present[member.id]?.sockets ?? 0
    present[member.id] = (member, earlier + 1)
    sockets += 1
    if earlier == 0, listed.count < Self.longestListing { listed.append(member.id) }
  }

  package mutating func update(_ id: MemberID, to profile: Profile) {
    present[id]?.member.profile = profile
  }

  package mutating func leave(_ id: MemberID) {
    guard let remaining = present[id].map({ $0.sockets - 1 }) else { return }
    sockets -= 1
    present[id]?.sockets = remaining
    guard remaining == 0 else { return }
    present[id] = nil
    guard let place = listed.firstIndex(of: id) else { return }
    listed.remove(at: place)
    if let unlisted = present.keys.first(where: { !listed.contains($0) }) {
      listed.append(unlisted)
    }
  }
}
