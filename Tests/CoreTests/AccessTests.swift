import Core
import Testing

@Suite struct AccessTests {
  let kitchen = RoomID("kitchen")
  let garden = RoomID("garden")
  var access = Access(adminToken: "admin", deviceLimit: 2)

  init() {
    access.invite(with: "listen", to: kitchen, as: .listener)
    access.invite(with: "dj", to: kitchen, as: .dj)
  }

  @Test func aKeyOpensItsOwnRoomOnly() throws {
    #expect(try access.authorize("dj", in: kitchen).role == .dj)
    #expect(try access.authorize("admin", in: garden).role == .admin)
    #expect(
      #expect(throws: Refusal.self) { try access.authorize("dj", in: garden) }?.code == .forbidden)
    #expect(
      #expect(throws: Refusal.self) { try access.authorize(nil, in: kitchen) }?.code
        == .unauthorized)
  }

  @Test mutating func aDeviceKeepsItsBestRoleInEachRoom() throws {
    let device = try access.register(token: "token", profile: Profile(name: "Ada"))
    _ = access.enter(device, kitchen, as: .dj)
    #expect(try access.role(key: "listen", token: "token", in: kitchen) == .dj)
    #expect(try access.role(key: nil, token: "token", in: kitchen) == .dj)
    #expect(throws: Refusal.self) { try access.role(key: nil, token: "token", in: garden) }
    #expect(throws: Refusal.self) { try access.requireAdmin("token") }
  }

  @Test mutating func onlyAbsentDevicesMakeWayForNewOnes() throws {
    let devices = try ["a", "b"].map { try access.register(token: $0, profile: Profile(name: $0)) }
    for device in devices { _ = access.enter(device, kitchen, as: .listener) }
    #expect(throws: Refusal.self) { try access.register(token: "c", profile: Profile(name: "c")) }
    access.leave(devices[1], now: .origin)
    _ = try access.register(token: "c", profile: Profile(name: "c"))
    #expect(access.device(holding: "a") == devices[0] && access.device(holding: "b") == nil)
  }
}
