/// Who holds which secret, and what it opens. A secret is the admin token, a room's invitation key
/// (the secret in a link), a household link's key or a device's token. Secrets are known here only by
/// their fingerprints.
package struct Access<Fingerprint: Hashable & Sendable> {
  /// What a secret stands for.
  private enum Grant {
    case admin
    case invitation(RoomID, Role)
    case household(Set<RoomID>)
    case device(MemberID)
  }

  private var grants: [Fingerprint: Grant]
  private var devices: [MemberID: Device<Fingerprint>] = [:]
  private var lockedRooms: Set<RoomID> = []
  private var openRooms: Set<RoomID> = []
  private var changed: Set<MemberID> = []
  private var lastMemberNumber = 0
  private let deviceLimit: Int

  package init(adminToken: Fingerprint, deviceLimit: Int) {
    grants = [adminToken: .admin]
    self.deviceLimit = deviceLimit
  }

  package mutating func restore(_ device: Device<Fingerprint>, as id: MemberID) {
    devices[id] = device
    grants[device.token] = .device(id)
    lastMemberNumber = max(lastMemberNumber, id.number)
  }

  /// The devices that have changed since the last call. A forgotten device is nil.
  package mutating func takeChanges() -> [(MemberID, Device<Fingerprint>?)] {
    exchange(&changed, with: []).map { ($0, devices[$0]) }
  }

  package mutating func invite(with key: Fingerprint, to room: RoomID, as role: Role) {
    grants[key] = .invitation(room, role)
  }

  /// Revokes an invitation key. Devices that already joined with it stay members.
  package mutating func revoke(_ key: Fingerprint) { grants[key] = nil }

  /// Sets the rooms that a household link opens. With nil, it is revoked. Devices lose the rooms that
  /// they had by this link and that it no longer opens. Returns those losses.
  @discardableResult package mutating func setHousehold(_ key: Fingerprint, rooms: Set<RoomID>?)
    -> [(member: MemberID, room: RoomID)]
  {
    grants[key] = rooms.map(Grant.household)
    let losses = devices.flatMap { id, device in
      device.memberships.filter { $1.link == key && rooms?.contains($0) != true }.map {
        (member: id, room: $0.key)
      }
    }
    for (id, room) in losses { endMembership(of: id, in: room) }
    return losses
  }

  /// Makes a room forget a device. A ban or a mute stays.
  package mutating func endMembership(of id: MemberID, in room: RoomID) {
    guard let old = devices[id]?.memberships[room] else { return }
    var remains = Membership<Fingerprint>(role: .listener)
    remains.isMuted = old.isMuted
    remains.admission = old.admission == .banned ? .banned : .removed
    set(remains.isNotable ? remains : nil, of: id, in: room)
  }

  /// In a locked room only the host's link, household links and its members' tokens open anything.
  package mutating func setLocked(_ isLocked: Bool, room: RoomID) {
    if isLocked { lockedRooms.insert(room) } else { lockedRooms.remove(room) }
  }

  /// Forgets a room and its memberships. The caller must also revoke the room's keys.
  package mutating func forget(_ room: RoomID) {
    lockedRooms.remove(room)
    openRooms.remove(room)
    for id in devices.filter({ $0.value.memberships[room] != nil }).keys {
      set(nil, of: id, in: room)
    }
  }

  package func authorize(_ secret: Fingerprint?, in room: RoomID) throws(Refusal) -> Caller {
    switch try grant(for: secret) {
    case .admin: return Caller(key: .admin)
    case .invitation(room, let role):
      guard role >= .host || !lockedRooms.contains(room) else {
        throw Refusal(.roomLocked, "The host has locked this room, so nobody new can come in.")
      }
      return Caller(key: role)
    case .household(let rooms) where rooms.contains(room):
      var caller = Caller(key: .dj)
      caller.household = rooms
      return caller
    case .device(let id): return try caller(id, in: room)
    case .invitation, .household: throw Self.otherRoom
    }
  }

  package func caller(_ id: MemberID, in room: RoomID) throws(Refusal) -> Caller {
    guard let membership = devices[id]?.memberships[room] else { throw Self.otherRoom }
    try membership.checkAdmission()
    return caller(id, membership)
  }

  /// The same caller with the rights that it has in another room, if it has any there.
  package func caller(_ caller: Caller, inOther room: RoomID) -> Caller? {
    if caller.role == .admin { return caller }
    if let id = caller.sender.member, devices[id]?.memberships[room] != nil {
      return try? self.caller(id, in: room)
    }
    guard caller.household.contains(room) else { return nil }
    var householder = caller
    householder.role = .dj
    return householder
  }

  /// Throws if the device has been removed or banned.
  package func checkAdmission(of id: MemberID, to room: RoomID) throws(Refusal) {
    try devices[id]?.memberships[room]?.checkAdmission()
  }

  package func isAdmin(_ secret: Fingerprint?) -> Bool {
    if case .admin? = try? grant(for: secret) { true } else { false }
  }

  package func requireAdmin(_ secret: Fingerprint?) throws(Refusal) {
    guard case .admin = try grant(for: secret) else {
      throw Refusal(.forbidden, "Only the admin token may do that.")
    }
  }

  /// The rate-limit accounts that a secret's calls are charged to. The admin token and an unknown
  /// secret have none.
  package func payers(of secret: Fingerprint?, at address: String) -> [Throttle.Payer] {
    switch try? grant(for: secret) {
    case .invitation(let room, let role):
      return payers(of: Caller(key: role), in: room, at: address)
    case .household: return [.address(address, .dj)]
    case .device(let id):
      let ranks = devices[id]?.memberships.filter { $1.admission == .member }.map {
        throttleRole($1.role, in: $0)
      }
      return [.member(id), .address(address, ranks?.max() ?? .listener)]
    case .admin, nil: return []
    }
  }

  package func payers(of caller: Caller, in room: RoomID, at address: String) -> [Throttle.Payer] {
    [
      caller.sender.member.map(Throttle.Payer.member) ?? .key(room, caller.role),
      .address(address, throttleRole(caller.role, in: room)),
    ]
  }

  /// The role that counts for rate limits. Anyone can give themselves a role in an open room, so
  /// there everyone counts as a listener.
  package func throttleRole(_ role: Role, in room: RoomID) -> Role {
    openRooms.contains(room) ? .listener : role
  }

  package mutating func markOpen(_ room: RoomID) { openRooms.insert(room) }

  /// The secret's holder as a caller in each room that it opens. Nil for the admin token, which
  /// opens them all.
  package func callers(holding secret: Fingerprint?) throws(Refusal) -> [RoomID: Caller]? {
    let rooms: [RoomID]
    switch try grant(for: secret) {
    case .admin: return nil
    case .invitation(let room, _): rooms = [room]
    case .household(let opened): rooms = Array(opened)
    case .device(let id): rooms = self.rooms(of: id)
    }
    return rooms.reduce(into: [:]) { $0[$1] = try? authorize(secret, in: $1) }
  }

  /// The membership that `device` would have if it joined with `key`. Nothing is stored.
  package func membership(key: Fingerprint?, device: MemberID?, in room: RoomID) throws(Refusal)
    -> Membership<Fingerprint>
  {
    let known = device.flatMap { devices[$0]?.memberships[room] }
    var held =
      if let known { known } else {
        Membership(role: try role(offeredBy: key, in: room), link: key)
      }
    if household(of: key).contains(room) { held.household = key }
    if held.admission == .removed, key != nil {
      held.role = min(held.role, try role(offeredBy: key, in: room))
      held.admission = .member
    }
    if isAdmin(key) {
      held.admission = .member
      held.isMuted = false
    }
    try held.checkAdmission()
    guard let offered = try? role(offeredBy: key, in: room), outranks(key, held.link) else {
      return held
    }
    held.role = max(held.role, offered)
    held.link = key
    return held
  }

  package mutating func moderate(_ moderation: Moderation, in room: RoomID, by host: Caller)
    throws(Refusal)
  {
    try host.require(.host, to: "do that to a member")
    let id = moderation.member
    guard let device = devices[id], var membership = device.memberships[room] else {
      throw Refusal(unknown: id)
    }
    guard !device.profile.isSpeaker else {
      throw Refusal(.forbidden, "That is a speaker. The admin decides which room it plays.")
    }
    let target = caller(id, membership)
    guard host.role > target.role || (host.role == target.role && host.ownsRoom && !target.ownsRoom)
    else { throw Refusal(.forbidden, "That member does not rank below you.") }
    membership.apply(moderation.action)
    set(membership, of: id, in: room)
  }

  /// Gives a new key to the member who replaced a link, unless their own link is still valid.
  package mutating func grantLink(_ key: Fingerprint, to id: MemberID, in room: RoomID) {
    guard var membership = devices[id]?.memberships[room], role(ofLink: membership.link) == nil
    else {
      return
    }
    membership.link = key
    set(membership, of: id, in: room)
  }

  package func banned(from room: RoomID) -> [Member] {
    devices.filter { $0.value.memberships[room]?.admission == .banned }.keys
      .sorted { $0.number < $1.number }.map { member($0, in: room) }
  }

  package func device(holding token: Fingerprint) -> MemberID? {
    if case .device(let id) = grants[token] { id } else { nil }
  }

  package mutating func register(token: Fingerprint, profile: Profile) throws(Refusal) -> MemberID {
    if devices.count >= deviceLimit { forgetIdleDevices() }
    guard devices.count < deviceLimit else {
      throw Refusal(.tooManyDevices, "The server is full: it holds \(deviceLimit) devices.")
    }
    let id = MemberID(lastMemberNumber + 1)
    restore(Device(token: token, profile: profile), as: id)
    changed.insert(id)
    return id
  }

  package mutating func enter(
    _ id: MemberID, _ room: RoomID, as membership: Membership<Fingerprint>
  )
    -> Member
  {
    set(membership, of: id, in: room)
    devices[id]?.openSockets += 1
    return member(id, in: room)
  }

  package mutating func leave(_ id: MemberID, now: ServerInstant) {
    devices[id]?.openSockets -= 1
    devices[id]?.lastSeen = now
    changed.insert(id)
  }

  package func rooms(of id: MemberID) -> [RoomID] {
    devices[id].map { Array($0.memberships.keys) } ?? []
  }

  package mutating func update(_ id: MemberID, to profile: Profile) {
    devices[id]?.profile = profile
    changed.insert(id)
  }

  package mutating func award(_ badge: Badge, to id: MemberID) {
    guard let count = devices[id].map({ $0.badges[badge] ?? 0 }), count < .max else { return }
    devices[id]?.badges[badge] = count + 1
    changed.insert(id)
  }

  package func badges(of id: MemberID) -> [Badge: Int] { devices[id]?.badges ?? [:] }

  package mutating func forget(_ id: MemberID) {
    guard let device = devices.removeValue(forKey: id) else { return }
    grants[device.token] = nil
    changed.insert(id)
  }

  package func knows(_ id: MemberID) -> Bool { devices[id] != nil }

  package func profile(of id: MemberID) -> Profile { devices[id]?.profile ?? Profile(name: "") }

  package func settings(of id: MemberID) -> DeviceSettings { profile(of: id).settings }

  package func member(_ id: MemberID, in room: RoomID?) -> Member {
    let membership = room.flatMap { devices[id]?.memberships[$0] } ?? Membership(role: .listener)
    var member = Member(id: id, profile: profile(of: id), role: membership.role)
    member.isMuted = membership.isMuted
    member.link = role(ofLink: membership.link)
    member.isHousehold = !caller(id, membership).household.isEmpty
    return member
  }

  private static var otherRoom: Refusal { Refusal(.forbidden, "That key is for another room.") }

  private func caller(_ id: MemberID, _ membership: Membership<Fingerprint>) -> Caller {
    var caller = Caller(id, role: membership.role)
    caller.isMuted = membership.isMuted
    caller.link = role(ofLink: membership.link)
    if membership.role >= .dj { caller.household = household(of: membership.household) }
    return caller
  }

  private func household(of key: Fingerprint?) -> Set<RoomID> {
    if case .household(let rooms) = key.flatMap({ grants[$0] }) { rooms } else { [] }
  }

  private func outranks(_ key: Fingerprint?, _ other: Fingerprint?) -> Bool {
    guard let offered = role(ofLink: key), let held = role(ofLink: other) else { return true }
    return offered > held
  }

  /// The role that an invitation key offers. A device's token is not an invitation: otherwise a
  /// promoted member could hand the role on to devices that outlast the promotion.
  private func role(offeredBy key: Fingerprint?, in room: RoomID) throws(Refusal) -> Role {
    if case .device = try grant(for: key) { throw Self.otherRoom }
    return try authorize(key, in: room).role
  }

  /// The role that a link grants. Nil once the link has been replaced.
  private func role(ofLink key: Fingerprint?) -> Role? {
    switch key.flatMap({ grants[$0] }) {
    case .admin: .admin
    case .invitation(_, let role): role
    case .household: .dj
    case .device, nil: nil
    }
  }

  private mutating func set(
    _ membership: Membership<Fingerprint>?, of id: MemberID, in room: RoomID
  ) {
    guard membership != devices[id]?.memberships[room] else { return }
    devices[id]?.memberships[room] = membership
    changed.insert(id)
  }

  private func grant(for secret: Fingerprint?) throws(Refusal) -> Grant {
    guard let secret else { throw Refusal(.unauthorized, "This needs a key, and none was given.") }
    guard let grant = grants[secret] else {
      throw Refusal(.unauthorized, "That key is not valid on this server.")
    }
    return grant
  }

  /// Forgets idle devices, a tenth of the limit at a time so that the sort is rare. Plain devices
  /// go first, then those with badges, then those with roles, mutes or bans. A flood of new devices
  /// therefore cannot evict the ones that matter.
  private mutating func forgetIdleDevices() {
    let idle = devices.filter { $0.value.openSockets == 0 }.map { id, device in
      let isNotable = device.memberships.contains { $1.isNotable && !openRooms.contains($0) }
      let importance = isNotable ? 2 : min(device.badges.count, 1)
      return (id, rank: (importance, device.lastSeen))
    }.sorted { $0.rank < $1.rank }
    for (id, _) in idle.prefix(deviceLimit / 10 + 1) { forget(id) }
  }
}
