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
    let quotas = UploadQuotas(limits: Limits())
    var sending: [UploadQuotas.Usage] = []
    func reserved(by member: Int?) -> Int {
      let guest = member.map { Guest(sender: .member(MemberID($0)), address: "\($0)") }
      let upload = UploadQuotas.Usage(room: RoomID("r"), bytes: 1, guest: guest, isInProgress: true)
      let before = sending.count
      while (try? quotas.check(upload, isOpenRoom: false, beside: sending)) != nil {
        sending.append(upload)
      }
      return sending.count - before
    }
    #expect([1, 2, 3, nil].map(reserved) == [2, 2, 0, 4])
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
