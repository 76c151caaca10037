import Core
import Testing

@Suite struct QueueEditTests {
  @Test(arguments: [
    ("abc", Intent.enqueue([TrackID("z")], next: true), "z"),
    ("abc", .remove(EntryID(2)), "c"),
    ("ab", .remove(EntryID(2)), "rest"),
    ("a", .enqueue([TrackID("z")], next: false), "z"),
    ("a", .setRepeat(.all), "a"),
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
    rig.send(.remove(EntryID(3)))
    #expect(rig.commands == [.follow(with: TrackID("b"))])
  }

  @Test func pauseCancelsASeamlessSplice() {
    var rig = Rig()
    rig.endTrack(in: 2000)
    rig.send(.remove(EntryID(2)))
    rig.send(.pause)
    rig.settle()
    #expect(rig.plan == ["rest"])
  }

  @Test func removingTheCurrentEntryMovesOn() {
    var rig = Rig("ab")
    rig.send(.remove(EntryID(1)))
    rig.settle()
    #expect(rig.plan == ["b"])
    rig.send(.remove(EntryID(2)))
    #expect(rig.track == nil && !rig.here.isPlaying)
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
