import Core
import Crypto
import Posix

/// Devices, their roles and badges, and the speakers among them.
struct DeviceTables {
  let sql: SQLite
  /// The date at which this run's server time was zero.
  let origin: Int

  /// Removes every admin role if the admin token has changed. A device is an admin only while the
  /// token that made it one is still the admin token.
  func revokeAdminsIfChanged(adminToken: Digest) throws(Failure) {
    let known = try sql.first("SELECT value FROM settings WHERE name = 'admin_token_hash'") {
      $0.blob()
    }
    guard known != adminToken.bytes else { return }
    try sql.run("DELETE FROM roles WHERE role = 'admin'")
    try sql.run("REPLACE INTO settings VALUES ('admin_token_hash', ?)", adminToken.bytes)
  }

  func loadDevices() throws(Failure) -> [MemberID: Device<Digest>] {
    var devices: [MemberID: Device<Digest>] = [:]
    try sql.each(
      """
      SELECT id, token_hash, name, is_speaker, delay_ns, channel, volume, last_seen, allows_remote
        FROM devices
      """
    ) { row in
      let id = MemberID(row.integer())
      let token = Digest(bytes: row.blob())
      var device = Device(token: token, profile: Profile(name: row.text(), isSpeaker: row.flag()))
      device.profile.settings.delay = TimeSpan(nanoseconds: Int64(row.integer()))
      device.profile.settings.channel = ChannelMode(rawValue: row.text()) ?? .stereo
      device.profile.settings.volume = row.real()
      device.lastSeen = row.instant(origin: origin)
      device.profile.settings.allowsRemote = row.flag()
      devices[id] = device
    }
    try sql.each(
      "SELECT device, room, role, admission, is_muted, link_hash, household_hash FROM roles"
    ) { row in
      let id = MemberID(row.integer())
      let room = RoomID(row.text())
      var membership = Membership<Digest>(role: Role(rawValue: row.text()) ?? .listener)
      membership.admission = Membership.Admission(rawValue: row.text()) ?? .removed
      membership.isMuted = row.flag()
      membership.link = row.optional { Digest(bytes: $0.blob()) }
      membership.household = row.optional { Digest(bytes: $0.blob()) }
      devices[id]?.memberships[room] = membership
    }
    try sql.each("SELECT device, badge, count FROM badges") { row in
      let id = MemberID(row.integer())
      if let badge = Badge(rawValue: row.text()) { devices[id]?.badges[badge] = row.integer() }
    }
    return devices
  }

  func save(_ device: Device<Digest>?, as id: MemberID) throws(Failure) {
    try sql.run("DELETE FROM roles WHERE device = ?", id.number)
    try sql.run("DELETE FROM badges WHERE device = ?", id.number)
    guard let device else { return try sql.run("DELETE FROM devices WHERE id = ?", id.number) }
    let profile = device.profile
    let settings = device.profile.settings
    try sql.run(
      "REPLACE INTO devices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", id.number, device.token.bytes,
      profile.name, profile.isSpeaker, Int(settings.delay.nanoseconds), settings.channel.rawValue,
      settings.volume, origin + Int(device.lastSeen.seconds), settings.allowsRemote)
    for (badge, count) in device.badges {
      try sql.run("INSERT INTO badges VALUES (?, ?, ?)", id.number, badge.rawValue, count)
    }
    for (room, membership) in device.memberships {
      try sql.run(
        "INSERT INTO roles VALUES (?, ?, ?, ?, ?, ?, ?)", id.number, room.text,
        membership.role.rawValue,
        membership.admission.rawValue, membership.isMuted, membership.link?.bytes,
        membership.household?.bytes)
    }
  }

  func loadSpeakers() throws(Failure) -> SpeakerAssignments<Digest> {
    var assignments = SpeakerAssignments<Digest>()
    assignments.claimant = try sql.first(
      "SELECT value FROM settings WHERE name = 'speaker_claimant'"
    ) {
      RoomID($0.text())
    }
    try sql.each("SELECT identity_hash, device, is_decided, room FROM speakers") { row in
      let identity = Digest(bytes: row.blob())
      let id = MemberID(row.integer())
      assignments.recordSpeaker(id, as: identity, limit: .max, present: [])
      if row.flag() { assignments.assign(id, to: row.optional { RoomID($0.text()) }) }
    }
    return assignments
  }

  func save(_ assignments: SpeakerAssignments<Digest>) throws(Failure) {
    try sql.run("DELETE FROM speakers")
    try sql.run("DELETE FROM settings WHERE name = 'speaker_claimant'")
    if let room = assignments.claimant {
      try sql.run("INSERT INTO settings VALUES ('speaker_claimant', ?)", room.text)
    }
    for (identity, id) in assignments.speakers {
      try sql.run(
        "INSERT INTO speakers VALUES (?, ?, ?, ?)", identity.bytes, id.number,
        assignments.decisions[id] != nil, assignments.room(of: id)?.text)
    }
  }
}
