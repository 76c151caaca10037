/// A device's name and settings, which are the same in every room.
package struct Profile: Equatable, Sendable {
  package var name: String
  package var settings = DeviceSettings()
  /// A device that has no key, and plays the room that the admin gives it.
  package let isSpeaker: Bool

  package init(name: String, isSpeaker: Bool = false) {
    self.name = name
    self.isSpeaker = isSpeaker
  }
}

/// A device as it appears in one room.
package struct Member: Equatable, Sendable {
  package let id: MemberID
  package var profile: Profile
  package let role: Role
  package var isMuted = false
  /// Every socket that the device has here is a TV display's.
  package fileprivate(set) var isDisplay = false
  /// The role of the best invitation link that the device has presented, if that link is still
  /// valid.
  package var link: Role?
  /// The device came by a household link.
  package var isHousehold = false

  package init(id: MemberID, profile: Profile, role: Role) {
    self.id = id
    self.profile = profile
    self.role = role
  }

  /// Whether the member is listed even in a crowd.
  fileprivate var isProminent: Bool { role > .listener || profile.isSpeaker }
}

/// Who is in a room. A device with several sockets open is one member.
package struct Roster: Sendable {
  /// At most this many members are listed. The rest are only counted, so a crowd's joins stay
  /// cheap.
  package static let maxListed = 50

  private var present: [MemberID: (member: Member, sockets: Int)] = [:]
  private var listed: [MemberID] = []
  private var sockets = 0
  /// How many of a member's sockets only watch a quiz.
  private var spectators: [MemberID: Int] = [:]
  /// How many of a member's sockets are TV displays.
  private var displays: [MemberID: Int] = [:]
  package private(set) var speakerCount = 0
  package private(set) var displayCount = 0
  private let limit: Int

  init(limit: Int) {
    self.limit = limit
  }

  package var count: Int { present.count }
  /// The number of members other than speakers and TV displays.
  package var peopleCount: Int { count - speakerCount - displayCount }
  package var listing: [Member] { listed.compactMap { present[$0]?.member } }

  /// Everyone, the highest roles first and then in the order that they were first seen.
  package var everyone: [Member] {
    let byRole = Dictionary(grouping: present.values.lazy.map(\.member), by: \.role)
    return Role.allCases.reversed().flatMap {
      byRole[$0]?.sorted { $0.id.number < $1.id.number } ?? []
    }
  }

  package subscript(id: MemberID) -> Member? { present[id]?.member }

  var players: [MemberID] { present.keys.filter(isPlayer) }

  func isPlayer(_ id: MemberID) -> Bool {
    present[id].map { !$0.member.profile.isSpeaker && $0.sockets > spectators[id] ?? 0 } ?? false
  }

  /// Marks one of a member's sockets as only watching. Turn this off before that socket leaves.
  package mutating func setSpectating(_ spectates: Bool, _ id: MemberID) {
    let count = spectators[id, default: 0] + (spectates ? 1 : -1)
    spectators[id] = count > 0 ? count : nil
  }

  /// Marks one of a member's sockets as a TV display. Turn this off before that socket leaves.
  package mutating func setDisplaying(_ isOn: Bool, _ id: MemberID) {
    let count = displays[id, default: 0] + (isOn ? 1 : -1)
    displays[id] = count > 0 ? count : nil
    updateDisplay(id)
  }

  func isPerson(_ id: MemberID) -> Bool {
    self[id].map { !$0.profile.isSpeaker && !$0.isDisplay } ?? false
  }

  private mutating func updateDisplay(_ id: MemberID) {
    guard let (member, sockets) = present[id] else { return }
    let isDisplay = sockets > 0 && displays[id] ?? 0 >= sockets
    if isDisplay != member.isDisplay { displayCount += isDisplay ? 1 : -1 }
    present[id]?.member.isDisplay = isDisplay
  }

  package func checkSpace() throws(Refusal) {
    guard sockets < limit else {
      throw Refusal(.roomFull, "The room is full: it holds \(limit) listeners.")
    }
  }

  package mutating func join(_ member: Member) {
    let earlier = present[member.id]?.sockets ?? 0
    present[member.id] = (present[member.id]?.member ?? member, earlier + 1)
    sockets += 1
    if earlier == 0, member.profile.isSpeaker { speakerCount += 1 }
    update(member)
    updateDisplay(member.id)
  }

  package mutating func update(_ member: Member) {
    guard let wasDisplay = self[member.id]?.isDisplay else { return }
    present[member.id]?.member = member
    present[member.id]?.member.isDisplay = wasDisplay
    list(member)
  }

  /// Adds a member to the listing. When that is full, DJs and speakers replace listeners.
  private mutating func list(_ member: Member) {
    guard !listed.contains(member.id) else { return }
    if listed.count < Self.maxListed {
      listed.append(member.id)
    } else if member.isProminent,
      let place = listed.lastIndex(where: { self[$0]?.isProminent != true })
    {
      listed[place] = member.id
    }
  }

  package mutating func leave(_ id: MemberID) {
    guard let remaining = present[id].map({ $0.sockets - 1 }) else { return }
    sockets -= 1
    present[id]?.sockets = remaining
    updateDisplay(id)
    guard remaining == 0 else { return }
    let removed = present.removeValue(forKey: id)
    if removed?.member.profile.isSpeaker == true { speakerCount -= 1 }
    guard let place = listed.firstIndex(of: id) else { return }
    listed.remove(at: place)
    if let unlisted = present.keys.first(where: { !listed.contains($0) }) {
      listed.append(unlisted)
    }
  }
}
