import Core
import Crypto
import Media
import Posix
import Store
import Transport
import Wire

/// The rooms, and the keys and devices that may enter them.
@MainActor
final class Directory {
  /// A room that is killed resumes at most this far back.
  private static let positionInterval = TimeSpan.seconds(1)

  /// Names this run of the server's clock, so that clients notice a restart.
  let clockName = Secret.text(length: 10)
  let services: Services
  let pulse = Pulse()
  private(set) lazy var speakers = Speakers(directory: self, roll: savedSpeakers)
  private(set) var access: Access<Digest>
  private(set) var rooms: [RoomID: LiveRoom] = [:]
  private let savedSpeakers: SpeakerRoll<Digest>
  /// Each thread has a helper of its own, for files that have not passed analysis.
  private let playbackThreads: [(worker: Worker, helper: Helper)]
  private let opusBitsPerSecond: Int
  private let library: MusicLibrary
  private lazy var positionTimer = Timer { [unowned self] in savePositions() }

  init(
    restoring state: SavedState, adminToken: Digest, opusKilobits: Int, library: MusicLibrary,
    services: Services
  ) throws(Failure) {
    (self.library, self.services, savedSpeakers) = (library, services, state.speakers)
    opusBitsPerSecond = opusKilobits * 1000
    access = Access(adminToken: adminToken, deviceLimit: services.limits.devices)
    playbackThreads = try (0..<min(Process.processorCount, 8)).map { _ throws(Failure) in
      (try Worker(), services.helper(.playback))
    }
    for (id, device) in state.devices { access.restore(device, as: id) }
    for room in state.rooms { _ = open(room) }
    library.onChange = { [unowned self] tracks in
      for room in rooms.values { room.tracksChanged(tracks) }
    }
    positionTimer.fire(after: Self.positionInterval, repeating: true)
  }

  var limits: Limits { services.limits }

  func createRoom(named name: String, isFirst: Bool = false) throws(Refusal) -> LiveRoom {
    guard rooms.count < limits.rooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.rooms) rooms.")
    }
    let room = open(
      SavedRoom(
        id: RoomID(Secret.text(length: 10)), name: name, keys: RoomKeys(), isFirst: isFirst,
        bookmark: Bookmark(queue: Queue(limit: limits.queueEntries))))
    room.save(durably: true)
    return room
  }

  func savePositions() {
    for room in rooms.values where room.saved.bookmark.isPlaying { room.save(durably: false) }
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
    defer { saveDevices(durably: true) }
    return (room, access.enter(device, id, as: role), token)
  }

  func release(_ member: MemberID) {
    access.leave(member, now: EventLoop.now)
    saveDevices(durably: false)
  }

  func submit(
    _ intent: RoomIntent, id: IntentID?, to room: LiveRoom, from sender: Sender, role: Role
  ) -> Outcome {
    switch intent {
    case .playback(let intent):
      return room.submit(intent, id: id, from: sender, role: role)
    case .options(let change):
      do {
        try room.change(change, as: role)
        return .applied
      } catch {
        return .refused(error)
      }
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
    saveDevices(durably: true)
  }

  /// A speaker never learns its token, so its identity opens nothing else.
  func registerSpeaker(named name: String) throws(Refusal) -> MemberID {
    defer { saveDevices(durably: false) }
    return try access.register(
      token: Digest(of: Secret.key()), profile: Profile(name: name, isSpeaker: true))
  }

  /// Anyone can make up speakers, and they must not crowd out people's devices.
  func forget(speaker: MemberID) {
    access.forget(speaker)
    saveDevices(durably: false)
  }

  /// Follow with `release`.
  func seat(speaker: MemberID, in room: RoomID) -> Member {
    defer { saveDevices(durably: false) }
    return access.enter(speaker, room, as: .listener)
  }

  private func open(_ saved: SavedRoom) -> LiveRoom {
    let keys = saved.keys
    for (key, role) in [(keys.listener, Role.listener), (keys.dj, .dj), (keys.host, .host)] {
      access.invite(with: Digest(of: key), to: saved.id, as: role)
    }
    let (worker, helper) = playbackThreads[rooms.count % playbackThreads.count]
    let feed = Feed(
      worker: worker, helper: helper, mailbox: services.mailbox,
      opusBitsPerSecond: opusBitsPerSecond)
    let room = LiveRoom(saved, feed: feed, library: library, services: services)
    rooms[saved.id] = room
    return room
  }

  private func saveDevices(durably: Bool) {
    for (id, device) in access.takeChanges() {
      services.journal.record(durably: durably) { $0.devices[id] = .some(device) }
    }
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
