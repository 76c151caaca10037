package import Core
package import Crypto
package import Rooms
package import Runtime
package import Store
package import Transport
package import Wire

/// Serves rooms to Snapcast speakers, and knows which room each one plays.
@MainActor
package final class SnapcastOutput: SpeakerPool, RoomObserver {
  private static let tickInterval = TimeSpan.milliseconds(100)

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
  private var connections: [ObjectIdentifier: SnapcastConnection] = [:]
  /// Anyone on the network can cause a log line.
  private var logLines = RateLimit(perSecond: 2)
  private lazy var timer = scheduler.makeTimer { [unowned self] in
    for connection in connections.values { connection.tick() }
  }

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

  /// The speakers that are connected, each with its room.
  package var listing: [JSON] {
    connections.values.compactMap(\.member).sorted { $0.number < $1.number }.map { id in
      let member = members.access.member(id, in: nil)
      return member.json.merged(with: ["room": JSON(assignments.room(of: id)?.text)])
    }
  }

  /// Returns the delegate for a new connection.
  package func accept(_ stream: any ByteStream, from peer: String) -> any ByteStreamDelegate {
    let connection = SnapcastConnection(
      stream: stream, peer: peer, output: self, members: members, scheduler: scheduler,
      limits: limits)
    if connections.isEmpty { timer.fire(after: Self.tickInterval, repeating: true) }
    connections[ObjectIdentifier(connection)] = connection
    if connections.count > limits.speakers {
      logRefusal(
        Refusal(.tooManyDevices, "The server takes \(limits.speakers) speakers."), of: peer)
      connection.close()
    }
    return connection
  }

  /// Nil takes the speaker out of its room.
  package func assign(_ speaker: MemberID, to id: RoomID?) throws(Refusal) {
    guard let connection = connections.values.first(where: { $0.member == speaker }) else {
      throw Refusal(.unknownMember, "No speaker \(speaker.number) is connected.")
    }
    try connection.move(to: id.map(registry.room))
    assignments.assign(speaker, to: id)
  }

  package func claimSpeakers(for room: RoomID) {
    assignments.claimant = room
    moveAllToTheirRooms()
  }

  package func roomWasDeleted(_ id: RoomID) {
    assignments.forget(id)
    for connection in connections.values where connection.roomID == id {
      try? connection.move(to: nil)
    }
    moveAllToTheirRooms()
  }

  // MARK: For connections

  func room(of speaker: MemberID) -> RoomController? {
    assignments.resolveRoom(speaker).flatMap { registry[$0] }
  }

  /// The member that a speaker is, by the identity that it gives itself.
  func identify(_ identity: String, name: String) throws(Refusal) -> MemberID {
    let fingerprint = Digest(of: identity)
    let member: MemberID
    if let known = assignments.speaker(fingerprint), members.access.knows(known) {
      member = known
    } else {
      member = try members.registerSpeaker(named: name)
    }
    let present = Set(connections.values.compactMap(\.member))
    let dropped = assignments.recordSpeaker(
      member, as: fingerprint, limit: limits.speakers, present: present)
    // Anyone can make up speakers, and they must not crowd out people's devices.
    if let dropped { members.forget(dropped) }
    // A speaker that lost power never closed its old connection.
    for other in connections.values where other.member == member { other.close() }
    if room(of: member) == nil {
      logSparingly(
        .info, "speaker_waiting",
        "The speaker \(name.quoted) is waiting for a room: the admin can claim it.")
    }
    return member
  }

  func logRefusal(_ refusal: Refusal, of peer: String) {
    logSparingly(
      .warning, "speaker_refused", "Closed a speaker's connection from \(peer). \(refusal.message)")
  }

  func forget(_ connection: SnapcastConnection) {
    connections[ObjectIdentifier(connection)] = nil
    if connections.isEmpty { timer.cancel() }
  }

  private func moveAllToTheirRooms() {
    for connection in connections.values {
      try? connection.move(to: connection.member.flatMap(room))
    }
  }

  private func logSparingly(_ level: LogLevel, _ event: String, _ line: String) {
    let isAllowed = logLines.allows(now: scheduler.now)
    if isAllowed { log.write(level, event, line) }
  }
}
