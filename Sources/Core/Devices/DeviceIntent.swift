/// What a client asks about a room's devices, as opposed to its music.
package enum DeviceIntent: Equatable, Sendable {
  /// With no member, the sender's own device.
  case configure(MemberID?, SettingsChange)
  /// Nil ends the signal that is playing.
  case signal(Signal.Request?)
  case claimSpeakers

  /// Checks that `sender` may ask this, and that the devices it names are in the room.
  func check(from sender: Sender, role: Role, roster: Roster) throws(Refusal) {
    var named: [MemberID] = []
    switch self {
    case .configure(let member, _):
      guard let member = member ?? sender.member else {
        throw Refusal(.invalidField, "\"member\" is missing, and a key is not a device.")
      }
      named = [member]
      if member == sender.member { return }
    case .signal(let request):
      named = request?.members ?? []
    case .claimSpeakers:
      guard role == .admin else { throw Refusal(.forbidden, "Only the admin may claim speakers.") }
    }
    guard role.controlsPlayback else {
      throw Refusal(.forbidden, "Only a DJ or the host controls other devices.")
    }
    if let absent = named.first(where: { roster[$0] == nil }) {
      throw Refusal(.unknownMember, "The room has no member \(absent.number).")
    }
  }
}
