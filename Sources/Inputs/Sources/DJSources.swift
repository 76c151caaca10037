package import Core
import Crypto
import Posix
package import Rooms
package import Runtime
import Store

/// The DJs' sources that are connected, whatever their protocol. A room has at most one.
@MainActor
package final class DJSources {
  let items: LiveItems
  let members: Members
  let scheduler: any Scheduler
  private let rooms: RoomRegistry
  var connected: [RoomID: DJSource] = [:]

  package init(items: LiveItems, rooms: RoomRegistry, members: Members, scheduler: any Scheduler) {
    self.items = items
    self.rooms = rooms
    self.members = members
    self.scheduler = scheduler
  }

  /// A member's password for DJ software. It names the member, so that turns apply, and opens nothing
  /// else. It changes with the DJs' link and with the host's, which a DJ does not know.
  package static func password(of member: MemberID, in room: RoomController) -> String {
    let keys = room.saved.keys
    return "\(member.number)-\(Digest(of: "\(keys.host) \(keys.dj) \(member.number)").shortText)"
  }

  /// `password` is a key, a device's token, or a member's source password.
  func authorize(_ password: String, in id: RoomID) throws(Refusal) -> (
    room: RoomController, caller: Caller
  ) {
    if let member = Int(password.prefix { $0 != "-" }).map(MemberID.init), let room = rooms[id],
      Digest(of: password) == Digest(of: Self.password(of: member, in: room))
    {
      return (room, try members.access.caller(member, in: id))
    }
    let caller = try members.access.authorize(Digest(of: password), in: id)
    return (try rooms.room(id), caller)
  }

  /// Puts a source on the air once it has sent enough. `name` is that of the show, if it has one.
  func connect(to id: RoomID, password: String, name: String?, delegate: any SourceDelegate)
    throws(Refusal) -> DJSource
  {
    let (room, caller) = try authorize(password, in: id)
    try room.model.checkGoingLive(by: caller, now: scheduler.now)
    if let other = connected[id] {
      let dj =
        other.caller.sender.member.map { members.access.profile(of: $0).name } ?? "Another DJ"
      throw Refusal(.liveInProgress, "\(dj) is live in this room already.")
    }
    try items.checkSpace(forOpenRoom: room.saved.isOpen)
    let shown = name?.plainLine() ?? ""
    let item = LiveItem(kind: .source, name: shown.isEmpty ? "Live set" : shown)
    let source = DJSource(
      item, in: room, by: caller, password: password, of: self, delegate: delegate)
    do { try source.start() } catch {
      throw Refusal(.busy, "The source cannot be decoded: \(error.reason).")
    }
    items.add(item)
    connected[id] = source
    return source
  }
}
