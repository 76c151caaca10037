package import Core
import Crypto
package import Runtime
import Store

/// The ways into a room besides a device's token: its links, its short codes and its stream key.
@MainActor
package final class Invitations: RoomObserver {
  private var codes: JoinCodes
  private let registry: RoomRegistry
  private let members: Members
  private let limiter: RateLimiter
  private let scheduler: any Scheduler

  package init(
    limits: Limits, registry: RoomRegistry, members: Members, limiter: RateLimiter,
    scheduler: any Scheduler
  ) {
    codes = JoinCodes(limits: limits)
    self.registry = registry
    self.members = members
    self.limiter = limiter
    self.scheduler = scheduler
  }

  package func code(for room: RoomID) -> (text: String, lasts: TimeSpan) {
    var random = SystemRandomNumberGenerator()
    return codes.code(for: room, now: scheduler.now, using: &random)
  }

  /// Only wrong codes are counted, but once there have been too many, a right one must wait too.
  package func redeem(code: String, from network: String) throws(Refusal) -> RoomController {
    let payers = [Throttle.Payer.address(network), .everyone]
    try limiter.check(.wrongCode, for: payers)
    guard let id = codes.room(for: code, now: scheduler.now), let room = registry[id] else {
      try limiter.charge(.wrongCode, to: payers)
      throw Refusal(
        .unknownCode,
        "No room has that code. It has \(JoinCodes.digits) digits, and may have expired.")
    }
    try checkUnlocked(room)
    return room
  }

  /// Members who came in by the old link stay. The stream key is replaced too, as whoever had the
  /// link could read it.
  package func replaceLink(of role: Role, in room: RoomController, by caller: Caller)
    throws(Refusal)
  {
    try caller.checkReplacing(linkOf: role)
    let old = Digest(of: room.saved.keys[role])
    room.changeKeys { keys in
      keys.replace(role)
      keys.replaceStreamKey()
    }
    let new = Digest(of: room.saved.keys[role])
    members.change { access in
      access.revoke(old)
      access.invite(with: new, to: room.id, as: role)
      if role == .host, let member = caller.sender.member {
        access.grantLink(new, to: member, in: room.id)
      }
    }
    if role == .listener { codes.revoke(room.id) }
    let holders = room.model.roster.everyone.filter { $0.link == role }
    room.update(holders.map { members.access.member($0.id, in: room.id) })
  }

  /// The room that a stream key opens. A wrong room and a wrong key get the same answer.
  package func room(_ id: RoomID, streamKey: String) throws(Refusal) -> RoomController {
    guard let room = registry[id], Digest(of: streamKey) == Digest(of: room.saved.keys.stream)
    else {
      throw Refusal(.notFound, "There is no stream at that address. It may have been replaced.")
    }
    try checkUnlocked(room)
    return room
  }

  package func replaceStreamKey(of room: RoomController, by caller: Caller) throws(Refusal) {
    try caller.checkReplacing(linkOf: .listener)
    room.changeKeys { $0.replaceStreamKey() }
  }

  package func roomWasDeleted(_ id: RoomID) { codes.revoke(id) }

  /// A lock that shuts the listeners' link out does the same to codes and to the stream key.
  private func checkUnlocked(_ room: RoomController) throws(Refusal) {
    _ = try members.access.authorize(Digest(of: room.saved.keys.listener), in: room.id)
  }
}
