import Core
import Testing

@Suite struct ThrottleTests {
  var throttle = Throttle(limits: Limits())
  var now = ServerInstant.origin + .seconds(5)

  mutating func allowed(_ activity: Activity, member: Int, address: String = "home") -> Int {
    (0..<1000).count { _ in
      (try? throttle.charge(activity, to: [.member(MemberID(member)), .address(address)], now: now))
        != nil
    }
  }

  @Test mutating func aFloodCostsOnlyThatMemberAndThatActivity() {
    #expect(allowed(.seek, member: 1) == 100 && allowed(.seek, member: 2) == 100)
    #expect(allowed(.chat, member: 1) == 6)
    now = now + .milliseconds(10)
    throttle.forgetRefilled(now: now)
    #expect(allowed(.seek, member: 1) == 1)
  }

  @Test mutating func manyMembersShareTheirAddresssAllowance() {
    #expect((1...100).map { allowed(.chat, member: $0) }.reduce(0, +) == 96)
    #expect(allowed(.chat, member: 100, address: "away") == 6)
  }

  @Test func slowGuestsLeaveHalfOfARoomsUploadsToItsDJs() throws {
    var quotas = UploadQuotas(limits: Limits())
    let room = RoomID("r")
    func reserved(_ bytes: Int, isGuest: Bool) -> Int {
      (0..<9).count { _ in
        (try? quotas.reserve(bytes, in: room, isOpen: false, isGuest: isGuest)) != nil
      }
    }
    #expect(reserved(1 << 30, isGuest: true) == 2 && reserved(1, isGuest: true) == 0)
    quotas.finish(1 << 30, in: room, isGuest: true, isKept: false)
    #expect(reserved(1, isGuest: true) == 3 && reserved(1 << 20, isGuest: false) == 4)
  }

  @Test mutating func aRefusalSaysWhenToTryAgain() throws {
    for _ in 0..<3 { try throttle.charge(.newRoom, to: [.address("a")], now: now) }
    let refusal = #expect(throws: Refusal.self) {
      try throttle.check(.newRoom, for: [.address("a")], now: now)
    }
    #expect(refusal?.retryAfter == 600)
    #expect(refusal?.message == "Too many new rooms from this address. Try again in 10 minutes.")
    try throttle.check(.newRoom, for: [.address("a")], now: now + .seconds(600))
  }
}
