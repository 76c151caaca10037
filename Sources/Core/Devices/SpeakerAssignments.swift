/// Which room each known speaker belongs to. A speaker proves nothing about itself, so it belongs
/// to none until the admin says so.
package struct SpeakerAssignments<Identity: Hashable & Sendable>: Equatable, Sendable {
  /// The room that takes speakers about which nothing has been decided.
  package var claimant: RoomID?
  package private(set) var speakers: [Identity: MemberID] = [:]
  /// Nil inside for a speaker that was taken out of its room, which no claim overrides.
  package private(set) var decisions: [MemberID: RoomID?] = [:]

  package init() {}

  package func speaker(_ identity: Identity) -> MemberID? { speakers[identity] }

  package func room(of speaker: MemberID) -> RoomID? { decisions[speaker] ?? nil }

  /// Past `limit`, an absent speaker is forgotten: one without a room if there is any. Returns it.
  @discardableResult package mutating func enrol(
    _ speaker: MemberID, as identity: Identity, limit: Int, present: Set<MemberID>
  ) -> MemberID? {
    if let old = speakers.updateValue(speaker, forKey: identity), old != speaker {
      decisions[speaker] = decisions.removeValue(forKey: old)
    }
    guard speakers.count > limit else { return nil }
    let absent = speakers.filter { $0.value != speaker && !present.contains($0.value) }
    guard let leaving = absent.first(where: { room(of: $0.value) == nil }) ?? absent.first else {
      return nil
    }
    speakers[leaving.key] = nil
    decisions[leaving.value] = nil
    return leaving.value
  }

  package mutating func assign(_ speaker: MemberID, to room: RoomID?) {
    decisions[speaker] = .some(room)
  }

  /// Its speakers are then undecided again.
  package mutating func forget(_ room: RoomID) {
    if claimant == room { claimant = nil }
    decisions = decisions.filter { $0.value != room }
  }

  /// The room that a speaker should be in now, which a claim may decide.
  package mutating func seat(_ speaker: MemberID) -> RoomID? {
    if decisions[speaker] == nil, let claimant { assign(speaker, to: claimant) }
    return room(of: speaker)
  }
}
