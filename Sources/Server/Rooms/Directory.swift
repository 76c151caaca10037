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
  /// Names this run of the server's clock, so that clients notice a restart.
  let clockName = Secret.text(length: 10)
  let services: Services
  let library: MusicLibrary
  let uploads: Uploads
  let quizmaster: Quizmaster
  let pulse = Pulse()
  var throttle: Throttle
  var codes: JoinCodes
  private(set) lazy var speakers = Speakers(directory: self, roll: savedSpeakers)
  private(set) var access: Access<Digest>
  private(set) var rooms: [RoomID: LiveRoom] = [:]
  private let savedSpeakers: SpeakerAssignments<Digest>
  /// Each thread has a helper of its own, for files that have not passed analysis.
  private let playbackThreads: [(worker: Worker, helper: Helper)]
  private var roomsOpened = 0
  private let opusBitsPerSecond: Int
  private lazy var timer = Timer { [unowned self] in tick() }

  init(
    restoring state: SavedState, adminToken: Digest, opusKilobits: Int, library: MusicLibrary,
    playlists: Playlists, uploads: Uploads, services: Services
  ) throws(Failure) {
    quizmaster = try Quizmaster(
      library: library, playlists: playlists, uploads: uploads, services: services)
    (self.library, self.uploads, self.services) = (library, uploads, services)
    (savedSpeakers, opusBitsPerSecond) = (state.speakers, opusKilobits * 1000)
    access = Access(adminToken: adminToken, deviceLimit: services.limits.devices)
    (throttle, codes) = (Throttle(limits: services.limits), JoinCodes(limits: services.limits))
    playbackThreads = try (0..<min(Process.processorCount, 8)).map { _ throws(Failure) in
      (try Worker(), services.helper(.playback))
    }
    for (id, device) in state.devices { access.restore(device, as: id) }
    for room in state.rooms { _ = open(room) }
    // A crash can come between a room's deletion and its uploads'.
    for room in uploads.rooms where rooms[room] == nil { uploads.deleteAll(in: room) }
    library.onChange = { [unowned self] tracks in
      for room in rooms.values { room.tracksChanged(tracks) }
    }
    library.podcasts.cache.inUse = { [unowned self] in Set(rooms.values.flatMap(\.episodes)) }
    library.podcasts.onRemoval = { [unowned self] episodes in
      for room in rooms.values where room.names(anyOf: episodes) {
        room.arrange(.removeTracks(episodes))
      }
    }
    timer.fire(after: .seconds(1), repeating: true)
  }

  var limits: Limits { services.limits }
  var reception: Reception { Reception(directory: self) }

  func createRoom(
    named name: String, options: RoomOptions, isFirst: Bool = false,
    isOpen: Bool = false
  )
    throws(Refusal) -> LiveRoom
  {
    guard rooms.count < limits.rooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.rooms) rooms.")
    }
    guard !isOpen || rooms.values.count(where: \.saved.isOpen) < limits.openRooms else {
      throw Refusal(.tooManyRooms, "The server is at its limit of \(limits.openRooms) open rooms.")
    }
    var snapshot = RoomSnapshot(
      name: name, bookmark: Bookmark(queue: Queue(limit: limits.queueEntries)))
    snapshot.options = options
    let room = open(
      SavedRoom(
        id: RoomID(Secret.text(length: 10)), keys: RoomKeys(), isFirst: isFirst,
        expires: isOpen ? Process.secondsSince1970 + 60 * limits.openRoomMinutes : nil,
        snapshot: snapshot))
    room.save(durably: true)
    if !isFirst {
      services.log.write(.info, "room_created", room: room.id, "Created \(name.quoted).")
    }
    return room
  }

  func delete(_ room: LiveRoom, saying farewell: String) {
    rooms[room.id] = nil
    services.log.write(.info, "room_deleted", room: room.id, farewell)
    for session in Array(room.audience.sessions) {
      session.dismiss(Refusal(.unknownRoom, farewell))
    }
    speakers.release(from: room.id)
    room.close()
    codes.revoke(room.id)
    changeAccess {
      for role in RoomKeys.roles { $0.revoke(Digest(of: room.saved.keys[role])) }
      $0.forget(room.id)
    }
    services.journal.record(durably: true) { $0.rooms[room.id] = .some(nil) }
    uploads.deleteAll(in: room.id)
  }

  func savePositions() {
    for room in rooms.values where room.saved.snapshot.bookmark.isPlaying {
      room.save(durably: false)
    }
  }

  /// Call it after checking a key, so that strangers cannot tell which rooms exist.
  func room(_ id: RoomID) throws(Refusal) -> LiveRoom {
    guard let room = rooms[id] else { throw Refusal(.unknownRoom, "There is no such room.") }
    return room
  }

  /// A name shows in every room that the device is in.
  func isMutedSomewhere(_ member: MemberID) -> Bool {
    access.rooms(of: member).contains { rooms[$0]?.model.roster[member]?.isMuted == true }
  }

  func change(_ member: MemberID, _ edit: (inout Profile) -> Void) {
    let old = access.profile(of: member)
    var profile = old
    edit(&profile)
    guard profile != old else { return }
    changeAccess { $0.update(member, to: profile) }
    for id in access.rooms(of: member) {
      rooms[id]?.update(access.member(member, in: id))
      if profile.name != old.name { rooms[id]?.memberWasRenamed(member) }
    }
  }

  /// Whoever it changes is saved.
  @discardableResult func changeAccess<Value>(
    durably: Bool = true, _ change: (inout Access<Digest>) -> Value
  ) -> Value {
    let value = change(&access)
    for (id, device) in access.takeChanges() {
      services.journal.record(durably: durably) { $0.devices[id] = .some(device) }
    }
    return value
  }

  private func open(_ saved: SavedRoom) -> LiveRoom {
    for role in RoomKeys.roles {
      access.invite(with: Digest(of: saved.keys[role]), to: saved.id, as: role)
    }
    access.setLocked(saved.snapshot.options.isLocked, room: saved.id)
    if saved.isOpen { access.markOpen(saved.id) }
    roomsOpened += 1
    let (worker, helper) = playbackThreads[roomsOpened % playbackThreads.count]
    let feed = Feed(
      worker: worker, helper: helper, mailbox: services.mailbox,
      opusBitsPerSecond: opusBitsPerSecond)
    let room = LiveRoom(saved, feed: feed, directory: self)
    rooms[saved.id] = room
    return room
  }

  private func tick() {
    throttle.forgetPaidUp(now: EventLoop.now)
    let date = Process.secondsSince1970
    for room in rooms.values {
      if room.saved.expires ?? .max <= date {
        delete(room, saying: "This room's time is up.")
      } else {
        room.tick()
      }
    }
  }
}
