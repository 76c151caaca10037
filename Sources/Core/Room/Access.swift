package struct RoomID: Hashable, Sendable {
  package let text: String

  package init(_ text: String) {
    self.text = text
  }
}

/// All that the server keeps about a device.
package struct Device<Fingerprint: Hashable & Sendable>: Sendable {
  package let token: Fingerprint
  package var profile: Profile
  package var roles: [RoomID: Role] = [:]
  package var lastSeen = ServerInstant.origin
  fileprivate var openSockets = 0

  package init(token: Fingerprint, profile: Profile) {
    self.token = token
    self.profile = profile
  }
}

/// Who holds which secret, and what it opens. Secrets are known here only by their fingerprints.
package struct Access<Fingerprint: Hashable & Sendable> {
  private enum Grant {
    case admin
    case invitation(RoomID, Role)
    case device(MemberID)
  }

  private var grants: [Fingerprint: Grant]
  private var devices: [MemberID: Device<Fingerprint>] = [:]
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

  /// The devices that have changed since the last call. Nil for one that was forgotten.
  package mutating func takeChanges() -> [(MemberID, Device<Fingerprint>?)] {
    exchange(&changed, with: []).map { ($0, devices[$0]) }
  }

  package mutating func invite(with key: Fingerprint, to room: RoomID, as role: Role) {
    grants[key] = .invitation(room, role)
  }

  package func authorize(_ secret: Fingerprint?, in room: RoomID) throws(Refusal) -> (
    sender: Sender, role: Role
  ) {
    switch try grant(for: secret) {
    case .admin: return (.key(.admin), .admin)
    case .invitation(room, let role): return (.key(role), role)
    case .device(let id): if let role = devices[id]?.roles[room] { return (.member(id), role) }
    case .invitation: break
    }
    throw Refusal(.forbidden, "That key is for another room.")
  }

  package func requireAdmin(_ secret: Fingerprint?) throws(Refusal) {
    guard case .admin = try grant(for: secret) else {
      throw Refusal(.forbidden, "Only the admin token may do that.")
    }
  }

  /// The role that a secret has in each room. Nil for the admin token, which opens them all.
  package func roles(of secret: Fingerprint?) throws(Refusal) -> [RoomID: Role]? {
    switch try grant(for: secret) {
    case .admin: nil
    case .invitation(let room, let role): [room: role]
    case .device(let id): devices[id]?.roles ?? [:]
    }
  }

  /// The library is for those who can queue from it.
  package func requireLibraryAccess(_ secret: Fingerprint?) throws(Refusal) {
    guard try roles(of: secret)?.values.contains(where: \.controlsPlayback) ?? true else {
      throw Refusal(.forbidden, "Only a DJ, a host or the admin may use the library.")
    }
  }

  /// The better of what the key offers and what the device already has.
  package func role(key: Fingerprint?, token: Fingerprint?, in room: RoomID) throws(Refusal) -> Role
  {
    guard let held = try? authorize(token, in: room).role else {
      return try authorize(key, in: room).role
    }
    return max(held, (try? authorize(key, in: room).role) ?? held)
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

  package mutating func enter(_ id: MemberID, _ room: RoomID, as role: Role) -> Member {
    if devices[id]?.roles.updateValue(role, forKey: room) != role { changed.insert(id) }
    devices[id]?.openSockets += 1
    return member(id, as: role)
  }

  package mutating func leave(_ id: MemberID, now: ServerInstant) {
    devices[id]?.openSockets -= 1
    devices[id]?.lastSeen = now
    changed.insert(id)
  }

  /// Returns the rooms that know the device.
  package mutating func update(_ id: MemberID, to profile: Profile) -> [RoomID] {
    devices[id]?.profile = profile
    changed.insert(id)
    return devices[id].map { Array($0.roles.keys) } ?? []
  }

  package mutating func forget(_ id: MemberID) {
    guard let device = devices.removeValue(forKey: id) else { return }
    grants[device.token] = nil
    changed.insert(id)
  }

  package func knows(_ id: MemberID) -> Bool { devices[id] != nil }

  package func profile(of id: MemberID) -> Profile { devices[id]?.profile ?? Profile(name: "") }

  package func settings(of id: MemberID) -> DeviceSettings { profile(of: id).settings }

  package func member(_ id: MemberID, as role: Role) -> Member {
    Member(id: id, profile: profile(of: id), role: role)
  }

  private func grant(for secret: Fingerprint?) throws(Refusal) -> Grant {
    guard let secret else { throw Refusal(.unauthorized, "This needs a key, and none was given.") }
    guard let grant = grants[secret] else {
      throw Refusal(.unauthorized, "That key is not valid on this server.")
    }
    return grant
  }

  /// A tenth at a time, so that the sort is rare.
  private mutating func forgetIdleDevices() {
    let idle = devices.filter { $0.value.openSockets == 0 }.sorted {
      $0.value.lastSeen < $1.value.lastSeen
    }
    for (id, _) in idle.prefix(deviceLimit / 10 + 1) { forget(id) }
  }
}
