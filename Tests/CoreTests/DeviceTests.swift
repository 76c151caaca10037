import Testing

@testable import Core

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
      (.configure(MemberID(9), change), .admin, .unknownMember),
      (.signal(.clicks), .listener, .forbidden),
      (.signal(nil), .listener, .forbidden),
      (.signal(.chirps(reference: guest, target: MemberID(9))), .dj, .unknownMember),
      (.signal(.tuning([guest, other])), .listener, .forbidden),
      (.signal(.tuning([guest, MemberID(9)])), .dj, .unknownMember),
      (.signal(.tuning([guest, other])), .dj, nil),
      (.claimSpeakers, .host, .forbidden),
      (.claimSpeakers, .admin, nil),
    ] as [(DeviceIntent, Role, Refusal.Code?)])
  func whoMayAskWhat(intent: DeviceIntent, role: Role, refusal: Refusal.Code?) {
    var rig = PartyRig()
    let outcome = rig.room.submit(
      .device(intent), id: nil, from: Caller(Self.guest, role: role), now: .origin)
    #expect(outcome.refusalCode == refusal)
  }

  @Test func aDeviceThatOptsOutIsLeftAloneEvenByTheHost() {
    var rig = PartyRig()
    var profile = Profile(name: "A")
    profile.settings.allowsRemote = false
    rig.room.roster.update(Member(id: Self.other, profile: profile, role: .dj))
    for intent in [DeviceIntent.configure(Self.other, Self.change), .signal(.identify(Self.other))]
    {
      #expect(
        rig.send(.device(intent)).refusalCode == .forbidden
          && rig.send(.device(intent), from: 2) == .applied)
    }
    #expect(
      rig.send(.device(.configure(Self.guest, SettingsChange(allowsRemote: false)))).refusalCode
        == .forbidden)
  }

  @Test(arguments: [2, 5, 6, 50])
  func aTuningKeepsTurnsAndLikeChirpsApart(count: Int) {
    let signal = Signal(.tuning((0..<count).map { MemberID($0) }), start: .origin)
    #expect(signal.tones.map(\.member) == (0..<count).map { MemberID($0) })
    for tone in signal.tones {
      for other in signal.tones where other.member != tone.member {
        let gap = other.offset - tone.offset
        let wait = gap < .zero ? gap + signal.period : gap
        let isAlike = tone.from == other.from && tone.length == other.length
        // A page looks for a chirp across 2.3 s.
        #expect(wait > (isAlike ? .milliseconds(2300) : tone.length))
      }
    }
  }

  @Test func aClaimTakesOnlyUndecidedSpeakers() {
    var assignments = SpeakerAssignments<String>()
    #expect(assignments.resolveRoom(Self.guest) == nil)
    assignments.assign(Self.other, to: nil)
    assignments.claimant = RoomID("kitchen")
    #expect(
      assignments.resolveRoom(Self.guest) == RoomID("kitchen")
        && assignments.resolveRoom(Self.other) == nil)
    assignments.claimant = RoomID("garden")
    #expect(assignments.resolveRoom(Self.guest) == RoomID("kitchen"))
  }

  @Test func strangersDoNotCrowdOutAnAssignedSpeaker() {
    var assignments = SpeakerAssignments<Int>()
    assignments.assign(MemberID(0), to: RoomID("kitchen"))
    for number in 0..<50 {
      assignments.recordSpeaker(MemberID(number), as: number, limit: 2, present: [])
    }
    #expect((0..<50).filter { assignments.speaker($0) != nil } == [0, 49])
  }
}
