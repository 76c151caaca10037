import Core
import Testing

@Suite struct DJLineTests {
  var rig = PartyRig { $0.mode = .line }

  init() {
    for (number, letters) in [(1, "abc"), (2, "jk"), (3, "pq")] { rig.add(letters, from: number) }
    rig.send(.playback(.play))
  }

  @Test mutating func theyPlayOneTrackEach() {
    #expect(rig.current == "a" && rig.upcoming == "jpbkqc")
    #expect(rig.playThrough(7) == "jpbkqc.")
  }

  @Test(arguments: [(1, "jpkqbc"), (2, "pbqcjk"), (3, "jbkcpq")])
  mutating func aDJLeavingMovesNobodysTurn(leaver: Int, order: String) {
    rig.room.roster.leave(MemberID(leaver))
    rig.wait(31)
    #expect(rig.current == "a" && rig.playThrough(6) == order)
  }

  @Test mutating func aRefusedTrackPutsNobodyInTheLine() {
    rig.send(.party(.standInLine(false, nil)), from: 3)
    let line = rig.room.queueScheduler.line.order
    rig.add("defghilmno", from: 3)
    #expect(rig.room.queueScheduler.line.order == line && line.count == 2)
  }

  @Test mutating func aReloadKeepsThePlace() {
    for _ in 0..<2 {
      rig.room.roster.leave(MemberID(2))
      rig.wait(25)
      rig.join(2)
      rig.wait(1)
    }
    #expect(rig.upcoming == "jpbkqc")
  }

  @Test mutating func onlyTheDJWhoIsPlayingHasControlUnlessTheyHaveGone() {
    #expect(rig.send(.playback(.pause), from: 2).refusalCode == .forbidden)
    #expect(rig.send(.playback(.jump(to: EntryID(2))), from: 1).refusalCode == .forbidden)
    #expect(rig.send(.playback(.remove([EntryID(4)])), from: 1).refusalCode == .forbidden)
    #expect(
      rig.send(.playback(.move([EntryID(1)], to: .after(EntryID(3)))), from: 1).refusalCode
        == .forbidden)
    #expect(
      code { try rig.room.checkDeletion(of: TrackID("a"), by: PartyRig.caller(2), now: rig.now) }
        == .forbidden)
    #expect(rig.send(.playback(.pause), from: 1) == .applied)
    rig.room.roster.leave(MemberID(1))
    #expect(rig.send(.playback(.play), from: 2) == .accepted)
  }

  @Test mutating func aMoveReordersOnesOwnButJumpsNoLine() {
    rig.send(.playback(.move([EntryID(7)], to: .next)), from: 3)
    #expect(rig.upcoming == "jqbkpc")
  }

  @Test mutating func aDemotedDJIsOutOfTheLineAtOnce() {
    rig.send(.moderation(Moderation(.setRole(.listener), MemberID(2))))
    #expect(rig.upcoming == "pbqcjk")
  }
}
