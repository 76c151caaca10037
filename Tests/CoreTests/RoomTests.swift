import Core
import Testing

@Suite struct RoomTests {
  let now = ServerInstant.origin + .seconds(5)
  let add = Intent.enqueue([TrackID("a")], next: false)
  var room = Room(name: "Test", limits: Limits())

  @Test mutating func aListenerControlsNothing() {
    let result = room.submit(add, id: nil, from: .key(.listener), role: .listener, now: now)
    #expect(result.outcome.refusalCode == .forbidden)
    #expect(room.playback.queue.entries.isEmpty)
  }

  @Test mutating func aRepeatedIDIsAppliedOncePerSender() {
    for member in [1, 1, 2] {
      let result = room.submit(
        add, id: .text("x"), from: .member(MemberID(member)), role: .dj, now: now)
      #expect(result.outcome == .applied)
    }
    #expect(room.playback.queue.entries.count == 2)
  }

  @Test mutating func seeksPastTheLimitAreRefusedForThatSenderOnly() {
    _ = room.submit(add, id: nil, from: .key(.dj), role: .dj, now: now)
    func seek(as role: Role, at instant: ServerInstant) -> Outcome {
      room.submit(.seek(to: .zero), id: nil, from: .key(role), role: role, now: instant).outcome
    }
    #expect((0..<100).allSatisfy { _ in seek(as: .dj, at: now) == .accepted })
    #expect(seek(as: .dj, at: now).refusalCode == .rateLimited)
    #expect(seek(as: .host, at: now) == .accepted)
    #expect(seek(as: .dj, at: now + .milliseconds(10)) == .accepted)
  }

  @Test mutating func theLeadFollowsTheSlowestListenerUpToACap() {
    room.lead.add(.milliseconds(70))
    #expect((TimeSpan.milliseconds(110) ... .milliseconds(111)).contains(room.playback.lead))
    room.lead.add(.seconds(5))
    #expect(room.playback.lead == CommitLead.longest)
    room.lead.remove(.seconds(5))
    room.lead.remove(.milliseconds(70))
    #expect(room.playback.lead == CommitLead.shortest)
  }

  @Test mutating func theRosterCountsDevicesAndListsABoundedFew() {
    for number in [1] + Array(1...60) {
      room.roster.join(
        Member(id: MemberID(number), profile: Profile(name: "Guest"), role: .listener))
    }
    room.roster.leave(MemberID(1))
    #expect(room.roster.count == 60)
    room.roster.leave(MemberID(1))
    #expect(room.roster.count == 59)
    #expect(Set(room.roster.listing.map(\.id)).count == Roster.longestListing)
  }

  @Test func plainLinesHoldNothingThatSteers() {
    #expect(" a\u{1B}[31m\r\n\u{202E}b\u{9B} ".plainLine(limit: 20) == "a [31m b")
    #expect("abc def".plainLine(limit: 4) == "abc")
  }
}
