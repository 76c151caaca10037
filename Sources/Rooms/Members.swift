package import Core
package import Crypto
package import Runtime
package import Store
package import Wire

/// The devices that the server knows, and the keys that let them into rooms. Every change to them
/// is saved, and is shown in the rooms that it concerns.
@MainActor
package final class Members {
  /// A device that has been let into a room.
  package struct Admission {
    package let room: RoomController
    package let member: Member
    /// Nil for a speaker.
    package let token: String?
  }

  package private(set) var access: Access<Digest>
  private let registry: RoomRegistry
  private let limiter: RateLimiter
  private let store: WriteBehindStore
  private let scheduler: any Scheduler

  package init(
    restoring devices: [MemberID: Device<Digest>], adminToken: Digest, limits: Limits,
    registry: RoomRegistry, limiter: RateLimiter, store: WriteBehindStore, scheduler: any Scheduler
  ) {
    access = Access(adminToken: adminToken, deviceLimit: limits.devices)
    self.registry = registry
    self.limiter = limiter
    self.store = store
    self.scheduler = scheduler
    for (id, device) in devices { access.restore(device, as: id) }
  }

  // MARK: Joining

  /// Checks a hello, and gives a new device its token. Follow with `RoomController.join`.
  package func admit(_ hello: Hello, to id: RoomID, from network: String) throws(Refusal)
    -> Admission
  {
    // A token works wherever a key does.
    let known = [hello.token, hello.key].compactMap(\.self).compactMap { token in
      access.device(holding: Digest(of: token)).map { (id: $0, token: token) }
    }.first
    let key = hello.key == known?.token ? nil : hello.key
    if hello.isReconnect, let known { try access.checkAdmission(of: known.id, to: id) }
    let membership = try access.membership(key: key.map(Digest.init), device: known?.id, in: id)
    let room = try registry.room(id)
    try room.model.roster.checkSpace()

    let address = Throttle.Payer.address(network, access.throttleRole(membership.role, in: id))
    if let known {
      try limiter.charge(.rejoin, to: [.member(known.id), address])
    } else {
      try limiter.charge(.firstJoin, to: [address])
    }

    let device = if let known { known } else { try registerDevice(settings: hello.settings) }
    if let name = hello.name, !membership.isMuted, !isMutedAnywhere(device.id) {
      changeProfile(of: device.id) { $0.name = name }
    }
    let member = change { $0.enter(device.id, id, as: membership) }
    // The device's other sockets may have had a lower role.
    if let present = room.model.roster[device.id], present != member { room.update(member) }
    return Admission(room: room, member: member, token: device.token)
  }

  /// A speaker never learns its token, so its identity opens nothing else.
  package func registerSpeaker(named name: String) throws(Refusal) -> MemberID {
    try register(token: Secret.key(), profile: Profile(name: name, isSpeaker: true))
  }

  /// A speaker needs no key, as the admin decides its room. Follow with `RoomController.join`.
  package func admitSpeaker(_ id: MemberID, to room: RoomController) -> Admission {
    let member = change(durably: false) { $0.enter(id, room.id, as: Membership(role: .listener)) }
    return Admission(room: room, member: member, token: nil)
  }

  /// Takes a device out of a room at its own wish. It needs a link to come back.
  package func endMembership(of id: MemberID, in room: RoomController) {
    change { $0.endMembership(of: id, in: room.id) }
    room.broadcast.notify(id, .dismissed(Refusal(.removed, "This device has forgotten the room.")))
  }

  package func forget(_ id: MemberID) { change(durably: false) { $0.forget(id) } }

  func noteDeparture(of id: MemberID) {
    change(durably: false) { $0.leave(id, now: scheduler.now) }
  }

  // MARK: Changing

  package func changeProfile(of id: MemberID, _ edit: (inout Profile) -> Void) {
    let old = access.profile(of: id)
    var profile = old
    edit(&profile)
    guard profile != old else { return }
    change { $0.update(id, to: profile) }
    for room in access.rooms(of: id).compactMap({ registry[$0] }) {
      room.update(access.member(id, in: room.id))
      if profile.name != old.name { room.broadcast.memberWasRenamed(id, in: room.model) }
    }
  }

  /// A name shows in every room that the device is in, so one mute is enough to freeze it.
  func isMutedAnywhere(_ id: MemberID) -> Bool {
    access.rooms(of: id).contains { registry[$0]?.model.roster[id]?.isMuted == true }
  }

  func moderate(_ moderation: Moderation, in room: RoomController, by host: Caller) throws(Refusal)
  {
    try change { access throws(Refusal) in try access.moderate(moderation, in: room.id, by: host) }
    do {
      _ = try access.caller(moderation.member, in: room.id)
      room.update(access.member(moderation.member, in: room.id))
    } catch {
      room.broadcast.notify(moderation.member, .dismissed(error))
    }
  }

  func award(_ badges: [MemberID: Badge]) {
    change { access in
      for (member, badge) in badges { access.award(badge, to: member) }
    }
  }

  // MARK: Rooms' keys

  func registerRoom(_ room: SavedRoom) {
    for role in RoomKeys.roles {
      access.invite(with: Digest(of: room.keys[role]), to: room.id, as: role)
    }
    access.setLocked(room.snapshot.options.isLocked, room: room.id)
    if room.isOpen { access.markOpen(room.id) }
  }

  /// With nil for `rooms`, the link is revoked.
  func setHousehold(_ key: Digest, rooms: Set<RoomID>?) {
    let losses = change { $0.setHousehold(key, rooms: rooms) }
    let refusal = Refusal(.removed, "The household link no longer opens this room.")
    for (member, room) in losses { registry[room]?.broadcast.notify(member, .dismissed(refusal)) }
  }

  func forgetRoom(_ room: SavedRoom) {
    change { access in
      for role in RoomKeys.roles { access.revoke(Digest(of: room.keys[role])) }
      access.forget(room.id)
    }
  }

  /// Changes the access rules, and saves every device that the change touched.
  @discardableResult func change<Value, Problem>(
    durably: Bool = true, _ edit: (inout Access<Digest>) throws(Problem) -> Value
  ) throws(Problem) -> Value {
    defer {
      let changed = access.takeChanges()
      for (id, device) in changed {
        store.record(durably: durably) { $0.devices[id] = .some(device) }
      }
    }
    return try edit(&access)
  }

  private func registerDevice(settings: SettingsChange?) throws(Refusal) -> (
    id: MemberID, token: String
  ) {
    var random = SystemRandomNumberGenerator()
    let token = Secret.key()
    var profile = Profile(name: GeneratedName.pick(using: &random))
    settings?.apply(to: &profile.settings)
    return (try register(token: token, profile: profile), token)
  }

  private func register(token: String, profile: Profile) throws(Refusal) -> MemberID {
    try change(durably: false) { access throws(Refusal) in
      try access.register(token: Digest(of: token), profile: profile)
    }
  }
}
