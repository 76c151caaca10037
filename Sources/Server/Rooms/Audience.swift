import Core

/// The sockets that are open in a room.
@MainActor
struct Audience {
  private(set) var sessions: [ObjectIdentifier: Session] = [:]
  /// Listeners who are short of audio, and want to hear of each new batch.
  private var hungry: [ObjectIdentifier: Session] = [:]
  private var byMember: [MemberID: [Session]] = [:]

  mutating func add(_ session: Session, of member: MemberID) {
    sessions[ObjectIdentifier(session)] = session
    byMember[member, default: []].append(session)
  }

  mutating func remove(_ session: Session, of member: MemberID) {
    sessions[ObjectIdentifier(session)] = nil
    hungry[ObjectIdentifier(session)] = nil
    byMember[member]?.removeAll { $0 === session }
    if byMember[member]?.isEmpty == true { byMember[member] = nil }
  }

  func sessions(of member: MemberID) -> [Session] { byMember[member] ?? [] }

  mutating func awaitAudio(_ session: Session) {
    hungry[ObjectIdentifier(session)] = session
  }

  mutating func offerAudio() {
    for session in exchange(&hungry, with: [:]).values { session.offerAudio() }
  }
}
