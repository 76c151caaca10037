package import Core
package import Crypto
package import Runtime
package import Store
package import Wire

/// A speaker's connection, in any protocol.
@MainActor
package protocol SpeakerConnection: AnyObject {
  var kind: Speakers.Kind { get }
  /// It cannot play until the admin has paired it with the server.
  var needsPairing: Bool { get }
  /// Nil takes the speaker out of its room.
  func move(to room: RoomController?) throws(Refusal)
  /// The same speaker has connected again.
  func closeAsReplaced()
}

extension SpeakerConnection {
  package var needsPairing: Bool { false }
}

/// Knows the speakers, and which room each one plays. A speaker has no key, so it hears nothing until
/// the admin gives it a room.
@MainActor
package final class Speakers: RoomObserver {
  /// A protocol's name on the wire.
  package enum Kind: String, Sendable {
    case snapcast, sendspin, browser

    /// A browser comes in by the web port, which may face the internet, so no claim takes it.
    var isClaimable: Bool { self != .browser }
  }

  /// Strangers' browsers must not use up the places of the house's speakers.
  private static let maxWaitingBrowsers = 16

  /// The speakers that announce themselves on the network, and wait to be dialled.
  package var nearby = JSON.array([]) {
    didSet { if nearby != oldValue { noteChange() } }
  }
  /// Rises when the listings change in a way that no room shows.
  private(set) var revision = 0
  private let limits: Limits
  private let registry: RoomRegistry
  private let members: Members
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  private let log: any Log
  private var assignments: SpeakerAssignments<Digest> {
    didSet {
      if assignments != oldValue { store.record(durably: true) { $0.speakers = assignments } }
    }
  }
  private var connections: [MemberID: any SpeakerConnection] = [:] {
    didSet { noteChange() }
  }
  /// Anyone on the network can cause a log line.
  private var logLines = RateLimit(perSecond: 2)

  package init(
    restoring assignments: SpeakerAssignments<Digest>, limits: Limits, registry: RoomRegistry,
    members: Members, store: WriteBehindStore, scheduler: any Scheduler, log: any Log
  ) {
    self.assignments = assignments
    self.limits = limits
    self.registry = registry
    self.members = members
    self.store = store
    self.scheduler = scheduler
    self.log = log
  }

  package func noteChange() { revision += 1 }

  // MARK: For the admin

  /// The speakers that are connected, each with its room. `withAbsent` adds those that have a room
  /// and are not connected.
  package func listing(withAbsent: Bool = false) -> JSON {
    let absent = assignments.speakers.values.filter {
      withAbsent && assignments.room(of: $0) != nil && members.access.knows($0)
    }
    let listed = Set(connections.keys).union(absent).sorted { $0.number < $1.number }
    return .array(
      listed.map { id in
        members.access.member(id, in: nil).json.merged(with: [
          "room": JSON(assignments.room(of: id)?.text),
          "kind": JSON(connections[id]?.kind.rawValue), "connected": JSON(connections[id] != nil),
          "needsPairing": JSON(connections[id]?.needsPairing == true),
        ])
      })
  }

  /// Nil takes the speaker out of its room.
  package func assign(_ speaker: MemberID, to id: RoomID?) throws(Refusal) {
    try checkKnown(speaker)
    let room = try id.map(registry.room)
    try connections[speaker]?.move(to: room)
    assignments.assign(speaker, to: id)
    noteChange()
  }

  package func rename(_ speaker: MemberID, to name: String) throws(Refusal) {
    try checkKnown(speaker)
    members.changeProfile(of: speaker) { $0.name = name }
  }

  /// Speakers without a room, now and later, join this one.
  func claim(for room: RoomID) {
    assignments.claimant = room
    moveAllToTheirRooms()
  }

  package func roomWasDeleted(_ id: RoomID) {
    let leaving = connections.filter { assignments.room(of: $0.key) == id }
    assignments.forget(id)
    for connection in leaving.values { try? connection.move(to: nil) }
    moveAllToTheirRooms()
  }

  package var hasConnections: Bool { !connections.isEmpty }

  // MARK: For connections

  /// Returns the member that a speaker is, by the identity that it gives itself. Follow with
  /// `room(of:)`, and in the end with `disconnect`.
  package func connect(_ connection: any SpeakerConnection, identity: String, name: String)
    throws(Refusal) -> MemberID
  {
    // A speaker must not pass for one of another kind. A Snapcast speaker's identity is no secret.
    let prefix = connection.kind == .snapcast ? "" : connection.kind.rawValue + " "
    let fingerprint = Digest(of: prefix + identity)
    let known = assignments.speaker(fingerprint)
    try checkSpace(for: connection.kind, known: known)
    let member =
      if let known, members.access.knows(known) { known } else {
        try members.registerSpeaker(named: name)
      }
    let dropped = assignments.recordSpeaker(
      member, as: fingerprint, limit: limits.speakers, present: Set(connections.keys))
    // Anyone can make up speakers, and they must not crowd out people's devices.
    if let dropped { members.forget(dropped) }
    // A speaker that lost power never closed its old connection.
    let old = connections.updateValue(connection, forKey: member)
    old?.closeAsReplaced()
    if room(of: member) == nil {
      logSparingly(
        .info, "speaker_waiting",
        "The speaker \(name.quoted) is waiting for the admin to give it a room.")
    }
    return member
  }

  package func room(of speaker: MemberID) -> RoomController? {
    let isClaimable = connections[speaker]?.kind.isClaimable == true
    let id = isClaimable ? assignments.resolveRoom(speaker) : assignments.room(of: speaker)
    return id.flatMap { registry[$0] }
  }

  package func disconnect(_ connection: any SpeakerConnection, of speaker: MemberID) {
    if connections[speaker] === connection { connections[speaker] = nil }
  }

  package func logRefusal(_ refusal: Refusal, of peer: String) {
    logSparingly(
      .warning, "speaker_refused", "Closed a speaker's connection from \(peer). \(refusal.message)")
  }

  private func checkKnown(_ speaker: MemberID) throws(Refusal) {
    guard assignments.speakers.values.contains(speaker) else {
      throw Refusal(.unknownMember, "There is no speaker \(speaker.number).")
    }
  }

  private func checkSpace(for kind: Kind, known: MemberID?) throws(Refusal) {
    let others = connections.filter { $0.key != known }
    guard others.count < limits.speakers else {
      throw Refusal(
        .tooManyDevices, "The server takes \(limits.speakers) speakers.", wait: .seconds(10))
    }
    guard kind == .browser, known.flatMap(assignments.room) == nil else { return }
    let waiting = others.count { $1.kind == .browser && assignments.room(of: $0) == nil }
    guard waiting < Self.maxWaitingBrowsers else {
      throw Refusal(
        .tooManyDevices, "\(waiting) browsers are waiting for a room already.", wait: .seconds(10))
    }
  }

  private func moveAllToTheirRooms() {
    for (speaker, connection) in connections { try? connection.move(to: room(of: speaker)) }
  }

  private func logSparingly(_ level: LogLevel, _ event: String, _ line: String) {
    let isAllowed = logLines.allows(now: scheduler.now)
    if isAllowed { log.write(level, event, line) }
  }
}
