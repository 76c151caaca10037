import Core
import Crypto
import Store
import Transport
import Wire

/// The Snapcast clients that are connected, and the room that each one plays.
@MainActor
final class Speakers {
  private static let tickSpan = TimeSpan.milliseconds(100)

  unowned let directory: Directory
  private var roll: SpeakerAssignments<Digest> {
    didSet {
      if roll != oldValue {
        directory.services.journal.record(durably: true) { $0.speakers = roll }
      }
    }
  }
  private var listener: TCPListener?
  private var connections: [ObjectIdentifier: SpeakerConnection] = [:]
  /// Anyone on the network can cause a line.
  private var lines = RateLimit(perSecond: 2)
  private lazy var timer = Timer { [unowned self] in
    for connection in connections.values { connection.tick(now: EventLoop.now) }
  }

  init(directory: Directory, roll: SpeakerAssignments<Digest>) {
    self.directory = directory
    self.roll = roll
  }

  var listing: [JSON] {
    connections.values.compactMap(\.member).sorted { $0.number < $1.number }.map { id in
      let member = directory.access.member(id, in: nil)
      return member.json.merged(with: ["room": JSON(roll.room(of: id)?.text)])
    }
  }

  func serve(on listener: TCPListener) {
    self.listener = listener
    listener.serveStreams { [unowned self] stream, peer in
      let connection = SpeakerConnection(stream: stream, peer: peer, speakers: self)
      if connections.isEmpty { timer.fire(after: Self.tickSpan, repeating: true) }
      connections[ObjectIdentifier(connection)] = connection
      let limits = directory.limits
      if connections.count > limits.speakers {
        report(
          Refusal(.tooManyDevices, "The server takes \(limits.speakers) speakers."), from: peer)
        connection.close()
      }
    }
  }

  /// Speakers without a room, now and later, join this one.
  func claim(for room: RoomID) {
    roll.claimant = room
    reseat()
  }

  /// For a room that has been deleted.
  func release(from room: RoomID) {
    roll.forget(room)
    for connection in connections.values where connection.roomID == room {
      try? connection.move(to: nil)
    }
    reseat()
  }

  func assign(_ speaker: MemberID, to room: RoomID?) throws(Refusal) {
    guard let connection = connections.values.first(where: { $0.member == speaker }) else {
      throw Refusal(.unknownMember, "No speaker \(speaker.number) is connected.")
    }
    try connection.move(to: room.map(directory.room))
    roll.assign(speaker, to: room)
  }

  func room(of speaker: MemberID) -> LiveRoom? {
    roll.seat(speaker).flatMap { try? directory.room($0) }
  }

  func identify(_ identity: String, name: String) throws(Refusal) -> MemberID {
    let fingerprint = Digest(of: identity)
    let member: MemberID
    if let known = roll.speaker(fingerprint), directory.access.knows(known) {
      member = known
    } else {
      member = try directory.reception.registerSpeaker(named: name)
    }
    let present = Set(connections.values.compactMap(\.member))
    let dropped = roll.enrol(
      member, as: fingerprint, limit: directory.limits.speakers, present: present)
    // Anyone can make up speakers, and they must not crowd out people's devices.
    if let dropped { directory.changeAccess(durably: false) { $0.forget(dropped) } }
    // A speaker that lost power never closed its old connection.
    for other in connections.values where other.member == member { other.close() }
    if room(of: member) == nil {
      say(
        .info, "speaker_waiting",
        "The speaker \(name.quoted) is waiting for a room: the admin can claim it.")
    }
    return member
  }

  func report(_ refusal: Refusal, from peer: String) {
    say(
      .warning, "speaker_refused", "Closed a speaker's connection from \(peer). \(refusal.message)")
  }

  func forget(_ connection: SpeakerConnection) {
    connection.close()
    connections[ObjectIdentifier(connection)] = nil
    if connections.isEmpty { timer.cancel() }
  }

  private func reseat() {
    for connection in connections.values {
      try? connection.move(to: connection.member.flatMap(room))
    }
  }

  private func say(_ level: LogLevel, _ event: String, _ line: String) {
    if lines.allows(now: EventLoop.now) { directory.services.log.write(level, event, line) }
  }
}
