import Core
import Crypto
import Transport
import Wire

/// Lets devices into rooms, and gives new ones their tokens.
@MainActor
struct Reception {
  let directory: Directory

  /// Follow with `release`.
  func admit(_ hello: Hello, to id: RoomID, from network: String) throws(Refusal) -> (
    room: LiveRoom, member: Member, token: String
  ) {
    // A token works wherever a key does.
    let known = [hello.token, hello.key].compactMap(\.self).compactMap { token in
      directory.access.device(holding: Digest(of: token)).map { (id: $0, token: token) }
    }.first
    let key = hello.key == known?.token ? nil : hello.key
    if hello.isReconnect, let known { try directory.access.checkAdmission(of: known.id, to: id) }
    let membership = try directory.access.membership(
      key: key.map(Digest.init), device: known?.id, in: id)
    let room = try directory.room(id)
    try room.model.roster.checkSpace()
    let payers =
      (known.map { [Throttle.Payer.member($0.id)] } ?? []) + [
        .address(network, directory.access.rank(membership.role, in: id))
      ]
    try directory.throttle.charge(
      known == nil ? .firstJoin : .rejoin, to: payers, now: EventLoop.now)
    let (device, token) =
      if let known { known } else { try registerDevice(settings: hello.settings) }
    if let name = hello.name, !membership.isMuted, !directory.isMutedSomewhere(device) {
      directory.change(device) { $0.name = name }
    }
    let member = directory.changeAccess { $0.enter(device, id, as: membership) }
    // Its other sockets may have had a lower role.
    if room.model.roster[device].map({ $0 != member }) == true { room.update(member) }
    return (room, member, token)
  }

  func release(_ member: MemberID) {
    directory.changeAccess(durably: false) { $0.leave(member, now: EventLoop.now) }
  }

  /// A speaker never learns its token, so its identity opens nothing else.
  func registerSpeaker(named name: String) throws(Refusal) -> MemberID {
    try register(token: Secret.key(), profile: Profile(name: name, isSpeaker: true))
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
    try directory.changeAccess(durably: false) { access in
      Result { () throws(Refusal) in try access.register(token: Digest(of: token), profile: profile)
      }
    }.get()
  }
}
