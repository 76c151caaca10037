import Core
import Testing

@Suite struct PartyTests {
  var rig = PartyRig {
    $0.autoplay = true
    $0.requests = true
    $0.skipVotes = true
  }

  init() {
    rig.add("a")
    rig.send(.playback(.play))
  }

  @Test mutating func peoplesTracksPlayThenRequestsByVotesThenTheLibrary() {
    _ = rig.room.submitAsServer(.enqueue([TrackID("f")], next: false), by: .library, now: rig.now)
    rig.request("r", from: 4)
    rig.request("s", from: 5)
    rig.request("s", from: 6)
    rig.add("b", from: 1)
    #expect(rig.playThrough(6) == "bsrfzy")
    let authors = rig.room.queueScheduler.history.plays.map(\.entry.addedBy)
    #expect(
      authors.dropFirst() == [1, 5, 4].map { .sender(.member(MemberID($0))) } + [
        .library, .library, .library,
      ])
  }

  @Test mutating func withoutAutoplayRequestsWaitAndTheRoomRunsOutUntilItIsOnAgain() {
    _ = rig.room.submitAsServer(.enqueue([TrackID("f")], next: false), by: .library, now: rig.now)
    rig.request("r", from: 4)
    rig.set { $0.autoplay = false }
    #expect(rig.playThrough(1) == ".")
    rig.set { $0.autoplay = true }
    rig.wait(2)
    #expect(rig.current == "r" && rig.room.visiblePlayback.timeline.last.isPlaying)
  }

  @Test mutating func autoplayOutlastsTheQueuesLimitAndMakesWayForPeople() {
    #expect(rig.playThrough(13) == "zyxwvutsrqpon")
    #expect(rig.add("bcd", from: 1) == .applied && rig.upcoming == "bcd")
    #expect(rig.room.visiblePlayback.queue.entries.count == 10)
  }

  @Test mutating func removingTheLastTrackWhileItPlaysIsASkipAndTheMusicGoesOn() {
    rig.send(.playback(.remove([EntryID(1)])), from: 2)
    #expect(rig.current == "z" && rig.room.visiblePlayback.timeline.last.isPlaying)
    #expect(rig.room.lastAction?.kind == .next && rig.room.lastAction?.by == .member(MemberID(2)))
  }

  @Test mutating func aRequestPlaysEvenWhenTheQueueIsFullOfPlayedTracks() {
    rig.add("bcdefghij")
    rig.request("r", from: 4)
    #expect(rig.playThrough(11) == "bcdefghijrz")
  }

  @Test mutating func votesToSkipTheLastTrackStandUntilThereIsAnother() {
    rig.set { $0.autoplay = false }
    for number in 1...4 {
      #expect(rig.send(.party(.voteSkip(true, on: nil)), from: number) == .applied)
    }
    rig.add("b")
    rig.wait(1)
    #expect(rig.current == "b")
  }

  @Test mutating func aScrubIsForThoseWhoMaySeekAndLapses() {
    #expect(
      [4, 1].map { rig.send(.party(.scrub(seconds(9))), from: $0).refusalCode } == [
        .forbidden, nil,
      ])
    rig.wait(2)
    #expect(rig.room.queueScheduler.feedback.scrubs.map(\.position) == [seconds(9)])
    rig.wait(1)
    #expect(rig.room.queueScheduler.feedback.scrubs.isEmpty)
  }

  @Test mutating func requestsAreLimitedAndGoWithTheirLastVote() {
    for letter in "bcdef" { rig.request(String(letter), from: 4) }
    #expect(rig.request("g", from: 4).refusalCode == .tooManyRequests)
    for _ in 0..<3 { rig.send(.party(.vote(RequestID(2), true)), from: 5) }
    for id in [1, 2] { rig.send(.party(.vote(RequestID(id), false)), from: 4) }
    #expect(rig.room.queueScheduler.board.requests.map(\.track.text) == ["c", "d", "e", "f"])
    #expect(
      (1...2).map { rig.send(.party(.accept(RequestID(3), next: true)), from: $0) } == [
        .applied, .superseded,
      ])
    #expect(
      rig.upcoming == "d" && rig.send(.party(.decline(RequestID(9)))).refusalCode == .unknownRequest
    )
  }

  @Test mutating func moreThanHalfOfThosePresentSkipOneTrack() {
    func vote(_ number: Int) -> Outcome {
      rig.send(.party(.voteSkip(true, on: EntryID(1))), from: number)
    }
    for number in [4, 4, 5, 6] { _ = vote(number) }
    #expect(rig.current == "a")
    #expect([vote(1), vote(2)] == [.applied, .superseded] && rig.current == "z")
    #expect(rig.room.lastAction?.kind == .voteSkip)
  }

  @Test mutating func aMajorityCanComeOfOthersLeaving() {
    for number in [4, 5] { rig.send(.party(.voteSkip(true, on: nil)), from: number) }
    for number in [1, 2, 3] { rig.room.roster.leave(MemberID(number)) }
    rig.wait(1)
    #expect(rig.current == "z")
  }

  @Test mutating func aBanTakesBackChatVotesAndQueuedTracks() {
    for number in [1, 2] {
      rig.send(.party(.chat("Hello")), from: number)
      rig.request("\(number)", from: number)
      rig.add("\(number)", from: number)
    }
    rig.send(.moderation(Moderation(.ban, MemberID(1))))
    #expect(rig.room.chat.lines.map(\.id) == [2] && rig.upcoming == "2")
    #expect(rig.room.queueScheduler.board.requests.map(\.track.text) == ["2"])
  }

  @Test mutating func chatIsBoundedAndARepeatedLineIsSaidOnce() {
    for number in 0..<600 { rig.send(.party(.chat("Hello")), from: 4, id: .number(number / 2)) }
    #expect(rig.room.chat.lines.map(\.id) == Array(101...300))
  }

  @Test mutating func onlyAnIntentThatChangesSomethingIsAnnounced() {
    rig.send(.playback(.pause), from: 1)
    rig.send(.playback(.pause), from: 2)
    rig.send(.playback(.skip(.forward, from: EntryID(9))), from: 3)
    #expect(rig.room.lastAction?.kind == .pause && rig.room.lastAction?.by == .member(MemberID(1)))
  }
}
