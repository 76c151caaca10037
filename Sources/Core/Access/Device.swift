/// All that the server keeps about a device.
package struct Device<Fingerprint: Hashable & Sendable>: Sendable {
  package let token: Fingerprint
  package var profile: Profile
  package var memberships: [RoomID: Membership<Fingerprint>] = [:]
  /// How often the device has earned each badge.
  package var badges: [Badge: Int] = [:]
  package var lastSeen = ServerInstant.origin
  var openSockets = 0

  package init(token: Fingerprint, profile: Profile) {
    self.token = token
    self.profile = profile
  }
}
