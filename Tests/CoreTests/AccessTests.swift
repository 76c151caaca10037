import Core
import Testing

/// The code of the refusal that `work` throws, if any.
func code(of work: () throws -> some Any) -> Refusal.Code? {
  do {
    _ = try work()
    return nil
  } catch {
    return (error as? Refusal)?.code
  }
}

@Suite struct AccessTests {
  let kitchen = RoomID("kitchen")
  let garden = RoomID("garden")
  var access = Access(adminToken: "admin", deviceLimit: 3)

  init() {
    for role in [Role.listener, .dj, .host] {
      access.invite(with: role.rawValue, to: kitchen, as: role)
    }
  }

  /// Joins the kitchen as a device whose token is its name.
  @discardableResult mutating func join(_ name: String, key: String?) throws -> Member {
    let known = access.device(holding: name)
    let membership = try access.membership(key: key, device: known, in: kitchen)
    let id = try known ?? access.register(token: name, profile: Profile(name: name))
    return access.enter(id, kitchen, as: membership)
  }

  mutating func moderate(_ action: Moderation.Action, _ name: String, by secret: String = "host")
    throws
  {
    let target = try #require(access.device(holding: name))
    try access.moderate(
      Moderation(action, target), in: kitchen, by: access.authorize(secret, in: kitchen))
  }

  @Test func aKeyOpensItsOwnRoomOnly() throws {
    #expect(try access.authorize("dj", in: kitchen).role == .dj)
    #expect(try access.authorize("admin", in: garden).role == .admin)
    #expect(code { try access.authorize("dj", in: garden) } == .forbidden)
    #expect(code { try access.authorize(nil, in: kitchen) } == .unauthorized)
  }

  @Test mutating func aDeviceKeepsItsBestRoleInEachRoom() throws {
    let id = try join("ada", key: "dj").id
    #expect(try join("ada", key: "listener").role == .dj && join("ada", key: nil).role == .dj)
    #expect(throws: Refusal.self) { try access.membership(key: nil, device: id, in: garden) }
    #expect(throws: Refusal.self) { try access.requireAdmin("ada") }
    #expect(code { try join("bo", key: "ada") } == .forbidden)
  }

  @Test mutating func aDemotionOutlastsTheLinkThatWasUsedButNotANewOne() throws {
    try join("ada", key: "dj")
    try moderate(.setRole(.listener), "ada")
    #expect(try join("ada", key: "dj").role == .listener)
    access.revoke("dj")
    access.invite(with: "new", to: kitchen, as: .dj)
    #expect(try join("ada", key: "dj").link == nil && join("ada", key: "new").role == .dj)
  }

  @Test mutating func aRemovedMemberNeedsALinkAndComesBackNoHigher() throws {
    try join("ada", key: "listener")
    for action in [Moderation.Action.setRole(.dj), .mute(true), .remove] {
      try moderate(action, "ada")
    }
    #expect(code { try access.authorize("ada", in: kitchen) } == .removed)
    #expect(code { try join("ada", key: nil) } == .removed)
    let back = try join("ada", key: "listener")
    #expect(back.role == .listener && back.isMuted)
  }

  @Test mutating func noRoomLinkLiftsABan() throws {
    try join("ada", key: "listener")
    try moderate(.ban, "ada")
    try moderate(.remove, "ada")
    for key in [nil, "listener", "dj", "host"] {
      #expect(code { try join("ada", key: key) } == .banned)
    }
    #expect(try access.callers(holding: "ada") == [:] && access.banned(from: kitchen).count == 1)
    try moderate(.unban, "ada")
    #expect(try join("ada", key: "listener").role == .listener)
  }

  @Test mutating func aLockKeepsOutAllButMembersAndTheHost() throws {
    try join("ada", key: "listener")
    access.setLocked(true, room: kitchen)
    for key in ["listener", "dj"] { #expect(code { try join("bo", key: key) } == .roomLocked) }
    #expect(
      try join("ada", key: "listener").role == .listener && join("cy", key: "host").role == .host)
    try moderate(.remove, "ada")
    #expect(code { try join("ada", key: "listener") } == .roomLocked)
  }

  @Test mutating func aPromotedHostCannotTurnOnTheRoomsOwn() throws {
    try join("owner", key: "host")
    try join("ada", key: "listener")
    try moderate(.setRole(.host), "ada", by: "owner")
    #expect(code { try moderate(.ban, "owner", by: "ada") } == .forbidden)
    #expect(code { try moderate(.ban, "owner", by: "owner") } == .forbidden)
    try moderate(.setRole(.listener), "ada", by: "owner")
    try moderate(.ban, "owner", by: "admin")
  }

  @Test mutating func onlyAbsentDevicesMakeWayForNewOnesAndBansGoLast() throws {
    let ids = try ["a", "b", "c"].map { try join($0, key: "listener").id }
    #expect(code { try join("d", key: "listener") } == .tooManyDevices)
    try moderate(.ban, "b")
    access.leave(ids[1], now: .origin)
    access.leave(ids[2], now: .origin + .seconds(9))
    try join("d", key: "listener")
    #expect(["a", "b", "c"].map(access.device(holding:)) == [ids[0], ids[1], nil])
  }

  @Test mutating func guestsAndTheHostDrawOnDifferentAllowancesOfOneAddressExceptInAnOpenRoom() {
    #expect(
      access.payers(of: "host", at: "home").last != access.payers(of: "listener", at: "home").last)
    access.markOpen(kitchen)
    #expect(
      access.payers(of: "host", at: "home").last == access.payers(of: "listener", at: "home").last)
  }

  @Test func aCodeIsReadHoweverItIsTypedAndExpires() {
    var codes = JoinCodes(limits: Limits())
    var random = SeededRandom(seed: 1)
    func minute(_ count: Int) -> ServerInstant { .origin + .seconds(60 * count) }
    let first = codes.code(for: kitchen, now: minute(0), using: &random).text
    #expect(codes.code(for: kitchen, now: minute(7), using: &random).text == first)
    let second = codes.code(for: kitchen, now: minute(8), using: &random).text
    let wide = String(first.compactMap(\.wholeNumberValue).map { Array("０１２３４５６７８９")[$0] })
    for typed in [first, " " + first.split(separator: " ").joined(separator: "-"), wide, second] {
      #expect(codes.room(for: typed, now: minute(14)) == kitchen)
    }
    #expect(codes.room(for: first, now: minute(15)) == nil)
    #expect(codes.room(for: String(repeating: "9", count: 40), now: minute(1)) == nil)
    codes.revoke(kitchen)
    #expect(codes.room(for: second, now: minute(9)) == nil)
  }
}
