/// What a client asks about a room's devices, as opposed to its music.
package enum DeviceIntent: Equatable, Sendable {
  /// Changes a device's settings. With no member, the device is the sender's own.
  case configure(MemberID?, SettingsChange)
  case rename(String)
  /// Plays a test sound. Nil stops the one that is playing.
  case signal(Signal.Request?)
  /// Makes two devices a stereo pair.
  case pair(left: MemberID, right: MemberID)
  case claimSpeakers

  /// Checks that `caller` may ask this, and that the named devices are in the room and allow remote
  /// control.
  func check(from caller: Caller, roster: Roster) throws(Refusal) {
    let own = caller.sender.member
    var named: [MemberID] = []
    switch self {
    case .configure(let member, let change):
      guard let member = member ?? own else {
        throw Refusal(.invalidField, "\"member\" is missing, and a key is not a device.")
      }
      if member == own { return }
      guard change.allowsRemote == nil else {
        throw Refusal(.forbidden, "Only a device itself decides whether DJs may control it.")
      }
      named = [member]
    case .rename:
      _ = try caller.device(to: "be renamed")
      return try caller.requireUnmuted()
    case .signal(let request):
      named = request?.members ?? []
    case .pair(let left, let right):
      named = [left, right]
    case .claimSpeakers:
      try caller.require(.admin, to: "claim speakers")
    }
    try caller.require(.dj, to: "control other devices")
    for id in named {
      guard let profile = roster[id]?.profile else {
        throw Refusal(unknown: id)
      }
      guard profile.settings.allowsRemote || id == own else {
        throw Refusal(.forbidden, "\(profile.name.quoted) has turned remote control off.")
      }
    }
  }
}
