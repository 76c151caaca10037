import Core
import Testing

@Suite struct DeviceTests {
  static let guest = MemberID(1)
  static let other = MemberID(2)
  static let change = SettingsChange(delay: .milliseconds(200))

  @Test(
    arguments: [
      (DeviceIntent.configure(nil, change), Role.listener, nil),
      (.configure(guest, change), .listener, nil),
      (.configure(other, change), .listener, .forbidden),
      (.configure(other, change), .dj, nil),
      (.configure(MemberID(3), change), .admin, .unknownMember),
      (.signal(.clicks), .listener, .forbidden),
      (.signal(nil), .listener, .forbidden),
      (.signal(.chirps(reference: guest, target: MemberID(3))), .dj, .unknownMember),
      (.claimSpeakers, .host, .forbidden),
      (.claimSpeakers, .admin, nil),
    ] as [(DeviceIntent, Role, Refusal.Code?)])
  func whoMayAskWhat(intent: DeviceIntent, role: Role, refusal: Refusal.Code?) {
    var room = Room(name: "Test", limits: Limits())
    for id in [Self.guest, Self.other] {
      room.roster.join(Member(id: id, profile: Profile(name: "A"), role: role))
    }
    var code: Refusal.Code?
    do {
      try room.admit(intent, from: .member(Self.guest), role: role, now: .origin)
    } catch {
      code = error.code
    }
    #expect(code == refusal)
  }

  @Test func aClaimTakesOnlyUndecidedSpeakers() {
    var roll = SpeakerRoll<String>()
    #expect(roll.seat(Self.guest) == nil)
    roll.assign(Self.other, to: nil)
    roll.claimant = RoomID("kitchen")
    #expect(roll.seat(Self.guest) == RoomID("kitchen") && roll.seat(Self.other) == nil)
    roll.claimant = RoomID("garden")
    #expect(roll.seat(Self.guest) == RoomID("kitchen"))
  }

  @Test func strangersDoNotCrowdOutAnAssignedSpeaker() {
    var roll = SpeakerRoll<Int>()
    roll.assign(MemberID(0), to: RoomID("kitchen"))
    for number in 0..<50 { roll.enrol(MemberID(number), as: number, limit: 2, present: []) }
    #expect((0..<50).filter { roll.speaker($0) != nil } == [0, 49])
  }
}
