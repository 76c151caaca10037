/// Which room each known speaker belongs to. A speaker has no key, so it belongs
/// to no room until the admin assigns it.
package struct SpeakerAssignments<Identity: Hashable & Sendable>: Equatable, Sendable {
  /// The room that takes speakers about which nothing has been decided.
  package var claimant: RoomID?
  package private(set) var speakers: [Identity: MemberID] = [:]
  /// Each speaker's assigned room. A stored nil means that the speaker was taken out of its room,
  /// which no claim overrides.
  package private(set) var decisions: [MemberID: RoomID?] = [:]

  package init() {}

  package func speaker(_ identity: Identity) -> MemberID? { speakers[identity] }

  package func room(of speaker: MemberID) -> RoomID? { decisions[speaker] ?? nil }

  /// Records a speaker's identity. Beyond `limit`, forgets an absent speaker and returns it,
  /// preferring one without a room.
  @discardableResult package mutating func recordSpeaker(
    _ speaker: MemberID, as identity: Identity, limit: Int, present: Set<MemberID>
  ) -> MemberID? {
    let old = speakers.updateValue(speaker, forKey: identity)
    if let old, old != speaker {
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

  /// Forgets a room, which leaves its speakers undecided again.
  package mutating func forget(_ room: RoomID) {
    if claimant == room { claimant = nil }
    decisions = decisions.filter { $0.value != room }
  }

  /// The room that a speaker should play now. An undecided speaker is assigned to the claimant.
  package mutating func resolveRoom(_ speaker: MemberID) -> RoomID? {
    if decisions[speaker] == nil, let claimant { assign(speaker, to: claimant) }
    return room(of: speaker)
  }
}
