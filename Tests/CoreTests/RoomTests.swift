import Core
import Testing

@Suite struct RoomTests {
  let add = RoomIntent.playback(.enqueue([TrackID("a")], next: false))
  var room = Room(
    RoomSnapshot(name: "Test", bookmark: Bookmark(queue: Queue(limit: 10))), limits: Limits())

  @Test mutating func aListenerControlsNothing() {
    #expect(
      room.submit(add, id: nil, from: Caller(key: .listener), now: .origin).refusalCode
        == .forbidden)
    #expect(room.visiblePlayback.queue.entries.isEmpty)
  }

  @Test mutating func aRepeatedIDIsAppliedOncePerSender() {
    for member in [1, 1, 2] {
      #expect(
        room.submit(add, id: .text("x"), from: Caller(MemberID(member), role: .dj), now: .origin)
          == .applied)
    }
    #expect(room.visiblePlayback.queue.entries.count == 2)
  }

  @Test mutating func theLeadFollowsTheSlowestListenerUpToACap() {
    var lead = SpliceLead()
    lead.add(.milliseconds(70))
    room.spliceLead = lead.span
    #expect((TimeSpan.milliseconds(80) ... .milliseconds(81)).contains(room.visiblePlayback.lead))
    lead.add(.seconds(5))
    #expect(lead.span == SpliceLead.maxSpan)
    lead.remove(.seconds(5))
    lead.remove(.milliseconds(70))
    #expect(lead.span == SpliceLead.minSpan)
    for _ in 0..<10_000 { lead.add(.seconds(5)) }
    #expect(lead.span == .milliseconds(800))
    lead = SpliceLead(isEncrypted: true)
    for _ in 0..<10_000 { lead.add(.seconds(5)) }
    #expect(lead.span == .milliseconds(1100))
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
    #expect(Set(room.roster.listing.map(\.id)).count == Roster.maxListed)
    room.roster.join(Member(id: MemberID(99), profile: Profile(name: "Late"), role: .dj))
    #expect(
      room.roster.listing.count == Roster.maxListed
        && room.roster.listing.contains { $0.role == .dj })
  }

  @Test func plainLinesHoldNoControlCharacters() {
    #expect(" a\u{1B}[31m\r\n\u{202E}b\u{9B} ".plainLine(limit: 20) == "a [31m b")
    #expect("abc def".plainLine(limit: 4) == "abc")
    #expect("\n a \r\n\r\n\n\u{1B}b\rc\n\n".plainText(limit: 99) == "a\n\nb\nc")
    #expect("ab\ncd\nef".plainText(limit: 4) == "ab\nc")
  }
}
