import Core

/// Someone in a room: a socket or a speaker. Each offer says that there may be something new.
@MainActor
protocol Attendee: AnyObject {
  func offerState()
  func offerAudio()
}

/// All who are connected to a room.
@MainActor
struct Audience {
  private var attendees: [ObjectIdentifier: any Attendee] = [:]
  /// Those who are short of audio, and want to hear of each new batch.
  private var hungry: [ObjectIdentifier: any Attendee] = [:]
  private var sessionsByMember: [MemberID: [Session]] = [:]

  /// In a crowd, members get the news at their next pulse, and so all of a second's at once.
  var isCrowd: Bool { attendees.count > Roster.maxListed }
  var sessions: some Sequence<Session> { sessionsByMember.values.joined() }

  func sessions(of member: MemberID) -> [Session] { sessionsByMember[member] ?? [] }

  mutating func add(_ attendee: any Attendee, of member: MemberID) {
    attendees[ObjectIdentifier(attendee)] = attendee
    if let session = attendee as? Session { sessionsByMember[member, default: []].append(session) }
  }

  mutating func remove(_ attendee: any Attendee, of member: MemberID) {
    attendees[ObjectIdentifier(attendee)] = nil
    hungry[ObjectIdentifier(attendee)] = nil
    let remaining = sessions(of: member).filter { $0 !== attendee }
    sessionsByMember[member] = remaining.isEmpty ? nil : remaining
  }

  mutating func awaitAudio(_ attendee: any Attendee) {
    hungry[ObjectIdentifier(attendee)] = attendee
  }

  mutating func awaitNewEpoch() { hungry = attendees }

  mutating func takeHungry() -> some Sequence<any Attendee> {
    exchange(&hungry, with: [:]).values
  }

  func offerNews() {
    guard !isCrowd else { return }
    for session in sessions { session.offerNews() }
  }

  func offerState() {
    for attendee in attendees.values { attendee.offerState() }
  }
}
