import Core
import Testing

@Suite struct QueueEditTests {
  @Test(arguments: [
    ("abc", Intent.enqueue([TrackID("z")], next: true), "z"),
    ("abc", .remove([EntryID(2)]), "c"),
    ("ab", .remove([EntryID(2)]), "rest"),
    ("a", .enqueue([TrackID("z")], next: false), "z"),
    ("a", .setRepeat(.all), "a"),
    ("ab", .setRepeat(.one), "a"),
    ("abc", .move([EntryID(3)], to: .next), "c"),
    ("abc", .clear, "rest"),
  ])
  func anEditNearTheEndSplicesWithoutMovingThePosition(queue: String, edit: Intent, next: String) {
    var rig = Rig(queue)
    rig.endTrack(in: 2000)
    let before = rig.playback.timeline
    rig.send(edit)
    #expect(!rig.playback.isSeeking)
    rig.settle()
    let splice = rig.playback.timeline.splice
    #expect(splice.isSeamless && splice.epoch == before.splice.epoch + 1)
    #expect(rig.seeks == [before.segment(at: splice.start).position(at: splice.start)])
    rig.endTrack(in: 2000)
    #expect(rig.plan == ["a", "a", next])
  }

  @Test func anEditBeyondWhatIsRenderedNeedsNoSplice() {
    var rig = Rig()
    rig.endTrack(in: 2000)
    rig.send(.remove([EntryID(3)]))
    #expect(rig.commands == [.follow(with: rig.playback.queue.entries[1])])
  }

  @Test func pauseCancelsASeamlessSplice() {
    var rig = Rig()
    rig.endTrack(in: 2000)
    rig.send(.remove([EntryID(2)]))
    rig.send(.pause)
    rig.settle()
    #expect(rig.plan == ["rest"])
  }

  @Test func removingTheCurrentEntryMovesOn() {
    var rig = Rig("ab")
    rig.send(.remove([EntryID(1)]))
    rig.settle()
    #expect(rig.plan == ["b"])
    rig.send(.remove([EntryID(2)]))
    #expect(rig.track == nil && !rig.here.isPlaying)
  }

  @Test(arguments: [
    (Intent.remove([EntryID(3)]), Intent.move([EntryID(5)], to: .after(EntryID(3))), "abed"),
    (.remove([EntryID(3)]), .move([EntryID(5)], to: .before(EntryID(3))), "abed"),
    (.remove([EntryID(2)]), .remove([EntryID(4)]), "ace"),
    (.remove([EntryID(3)]), .remove([EntryID(3)]), "abde"),
    (.remove([EntryID(3)]), .move([EntryID(3)], to: .next), "abde"),
    (.move([EntryID(5)], to: .next), .move([EntryID(3)], to: .after(EntryID(4))), "aebdc"),
  ])
  func twoEditsMadeAtOnceGiveTheSameInEitherOrder(first: Intent, second: Intent, queue: String) {
    for edits in [[first, second], [second, first]] {
      var rig = Rig("abcde")
      for edit in edits { #expect(rig.send(edit).refusalCode == nil) }
      #expect(rig.letters == queue)
    }
  }

  @Test func aShuffleLeavesThePastAndThePresentAlone() {
    var rig = Rig("abcdefghij")
    rig.send(.jump(to: EntryID(2)))
    rig.send(.shuffle)
    #expect(rig.letters.hasPrefix("ab") && rig.letters != "abcdefghij")
    #expect(String(rig.letters.sorted()) == "abcdefghij" && rig.track == "b")
  }

  @Test func repeatingOneStillLetsASkipMoveOn() {
    var rig = Rig()
    rig.send(.setRepeat(.one))
    rig.send(.skip(.forward, from: nil))
    #expect(rig.track == "b")
  }

  @Test func aSeamlessSpliceWaitsForTheEndOfACrossfade() {
    var rig = Rig()
    rig.endTrack(in: 100, overlap: .seconds(5))
    let clear = rig.now + .milliseconds(5100)
    rig.wait(1000)
    rig.tell(.mixChanged)
    #expect(rig.seeks.isEmpty)
    rig.settle()
    #expect(rig.playback.timeline.splice.start == clear && rig.seeks == [seconds(5)])
  }

  @Test func aFullQueueTakesNothing() {
    var rig = Rig()
    let tracks = [TrackID](repeating: TrackID("z"), count: 8)
    #expect(rig.send(.enqueue(tracks, next: false)).refusalCode == .queueFull)
    #expect(rig.playback.queue.entries.count == 3)
  }

  @Test func aBrokenTrackIsPassedOverInEitherDirection() {
    var rig = Rig()
    rig.broken = [TrackID("b")]
    rig.send(.skip(.forward, from: nil))
    rig.settle()
    #expect(rig.plan == ["c"])
    #expect(rig.effects.contains(.announceSkipped(TrackID("b"), reason: "broken")))
    rig.send(.skip(.backward, from: nil))
    rig.settle()
    #expect(rig.plan == ["a"])
  }

  @Test(arguments: [0, 600]) func aBrokenLastTrackLeavesTheRoomPlaying(wait: Int) {
    var rig = Rig("ab")
    rig.broken = [TrackID("b")]
    rig.send(.skip(.forward, from: nil), id: 1)
    rig.wait(wait)
    rig.settle()
    #expect(rig.answers[1]?.refusalCode == .unplayableTrack)
    #expect(rig.plan == ["a"])
  }

  @Test func aBrokenTrackAtAJoinTakesNoTime() {
    var rig = Rig()
    rig.endTrack(in: 3000)
    rig.endTrack(in: 3000, failure: "gone")
    #expect(rig.plan == ["a", "c"])
  }

  @Test func aRepeatingQueueOfBrokenTracksStops() {
    var rig = Rig(playing: false)
    rig.broken = Set(rig.playback.queue.entries.map(\.track))
    rig.send(.setRepeat(.all))
    rig.send(.play, id: 1)
    rig.settle()
    #expect(rig.commands.count == 3)
    #expect(rig.answers[1]?.refusalCode == .unplayableTrack)
    #expect(!rig.here.isPlaying)
  }

  @Test func removingEveryEntryOfATrackMovesOnToAnother() {
    var rig = Rig("aabaca")
    rig.send(.removeTracks([TrackID("a")]))
    rig.settle()
    #expect(rig.playback.queue.entries.map(\.track.text) == ["b", "c"])
    #expect(rig.track == "b" && rig.here.isPlaying)
  }
}
