import Core
import Crypto
import Posix
import Transport
import Wire

/// The rooms, and the keys and devices that may enter them.
@MainActor
final class Directory {
  struct Keys {
    let listener = Secret.key()
    let dj = Secret.key()
    let host = Secret.key()
  }

  /// Names this run of the server's clock, so that clients notice a restart.
  let clockName = Secret.text(length: 10)
  let limits: Limits
  let pulse = Pulse()
  private(set) lazy var speakers = Speakers(directory: self, console: console)
  private(set) var access: Access<Digest>
  private var rooms: [RoomID: LiveRoom] = [:]
  private var playbackWorkers: WorkerPool
  private let opusBitsPerSecond: Int
  private let library: MusicLibrary
  private let mailbox: Mailbox
  private let console: Console

  init(
    configuration: Configuration, adminToken: String, library: MusicLibrary, mailbox: Mailbox,
    console: Console
  ) throws(Failure) {
    limits = configuration.limits
    opusBitsPerSecond = configuration.opusKilobits * 1000
    access = Access(adminToken: Digest(of: adminToken), deviceLimit: limits.devices)
    playbackWorkers = try WorkerPool(count: min(Process.processorCount, 8))
    self.library = library
    self.mailbox = mailbox
    self.console = console
  }

  func createRoom(named name: String) throws(Refusal) -> (room: LiveRoom, keys: Keys) {
    guard rooms.count < limits.rooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.rooms) rooms.")
    }
    let (id, keys) = (RoomID(Secret.text(length: 10)), Keys())
    for (key, role) in [(keys.listener, Role.listener), (keys.dj, .dj), (keys.host, .host)] {
      access.invite(with: Digest(of: key), to: id, as: role)
    }
    let feed = Feed(
      worker: playbackWorkers.next(), mailbox: mailbox, opusBitsPerSecond: opusBitsPerSecond)
    let room = LiveRoom(
      id: id, model: Room(name: name, limits: limits), feed: feed, library: library,
      mailbox: mailbox, console: console)
    rooms[id] = room
    return (room, keys)
  }

  /// Call it after checking a key, so that strangers cannot tell which rooms exist.
  func room(_ id: RoomID) throws(Refusal) -> LiveRoom {
    guard let room = rooms[id] else { throw Refusal(.unknownRoom, "There is no such room.") }
    return room
  }

  func admit(_ hello: Hello, to id: RoomID) throws(Refusal) -> (
    room: LiveRoom, member: Member, token: String
  ) {
    let role = try access.role(
      key: hello.key.map(Digest.init), token: hello.token.map(Digest.init), in: id)
    let room = try room(id)
    try room.model.roster.checkSpace()
    let (device, token) = try device(saying: hello)
    if let name = hello.name { change(device) { $0.name = name } }
    return (room, access.enter(device, id, as: role), token)
  }

  func release(_ member: MemberID) { access.leave(member, now: EventLoop.now) }

  func submit(
    _ intent: RoomIntent, id: IntentID?, to room: LiveRoom, from sender: Sender, role: Role
  ) -> Outcome {
    switch intent {
    case .playback(let intent):
      return room.submit(intent, id: id, from: sender, role: role)
    case .device(let intent):
      do {
        try room.admit(intent, from: sender, role: role)
      } catch {
        return .refused(error)
      }
      if case .configure(let named, let settings) = intent, let member = named ?? sender.member {
        change(member) { settings.apply(to: &$0.settings) }
      }
      if intent == .claimSpeakers { speakers.claim(for: room.id) }
      return .applied
    }
  }

  func change(_ member: MemberID, _ edit: (inout Profile) -> Void) {
    var profile = access.profile(of: member)
    edit(&profile)
    guard profile != access.profile(of: member) else { return }
    for id in access.update(member, to: profile) { rooms[id]?.update(member, to: profile) }
  }

  /// A speaker never learns its token, so its identity opens nothing else.
  func registerSpeaker(named name: String) throws(Refusal) -> MemberID {
    try access.register(
      token: Digest(of: Secret.key()), profile: Profile(name: name, isSpeaker: true))
  }

  /// Follow with `release`.
  func seat(speaker: MemberID, in room: RoomID) -> Member {
    access.enter(speaker, room, as: .listener)
  }

  private func device(saying hello: Hello) throws(Refusal) -> (MemberID, token: String) {
    if let token = hello.token, let known = access.device(holding: Digest(of: token)) {
      return (known, token)
    }
    var random = SystemRandomNumberGenerator()
    let fresh = Secret.key()
    var profile = Profile(name: GeneratedName.pick(using: &random))
    hello.settings?.apply(to: &profile.settings)
    return (try access.register(token: Digest(of: fresh), profile: profile), fresh)
  }
}
