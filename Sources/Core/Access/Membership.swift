/// A device's role and status in one room.
package struct Membership<Fingerprint: Hashable & Sendable>: Equatable, Sendable {
  /// Whether the device may enter the room.
  package enum Admission: String, Sendable {
    case member
    /// The device's token no longer opens the room, but a link lets it back in.
    case removed
    case banned
  }

  package var role: Role
  package var admission = Admission.member
  package var isMuted = false
  /// The best link that the device has presented. Only a better link raises its role, so a demotion
  /// outlasts a reload.
  package var link: Fingerprint?
  /// The latest household link that the device has presented, whether or not that is its best.
  package var household: Fingerprint?

  package init(role: Role, link: Fingerprint? = nil) {
    self.role = role
    self.link = link
  }

  /// Whether someone would notice if the server forgot this membership.
  var isNotable: Bool { role > .listener || isMuted || admission == .banned }

  func checkAdmission() throws(Refusal) {
    switch admission {
    case .member: return
    case .removed: throw Refusal(.removed, "The host has removed you from this room.")
    case .banned: throw Refusal(.banned, "The host has banned this device from the room.")
    }
  }

  mutating func apply(_ action: Moderation.Action) {
    switch action {
    case .setRole(let new): role = new
    case .mute(let mutes): isMuted = mutes
    case .remove: if admission == .member { admission = .removed }
    case .ban: admission = .banned
    case .unban: if admission == .banned { admission = .removed }
    }
  }
}

/// What a host does about a member.
package struct Moderation: Equatable, Sendable {
  /// The change to the member's role or status.
  package enum Action: Equatable, Sendable {
    case setRole(Role)
    case mute(Bool)
    case remove, ban, unban
  }

  package let action: Action
  package let member: MemberID

  package init(_ action: Action, _ member: MemberID) {
    self.action = action
    self.member = member
  }
}
