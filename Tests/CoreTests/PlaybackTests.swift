import Core
import Testing

@Suite struct PlaybackTests {
  @Test func positionFollowsTheClock() {
    var rig = Rig()
    let before = rig.here.position
    rig.wait(2500)
    #expect(rig.here.position - before == seconds(2.5))
  }

  @Test func enqueueSelectsButNeverPlays() {
    let rig = Rig(playing: false)
    #expect(rig.track == "a")
    #expect(!rig.here.isPlaying)
  }

  @Test(arguments: [Intent.play, .seek(to: .zero), .skip(.forward, from: nil)])
  func anEmptyRoomRefuses(intent: Intent) {
    var rig = Rig("", playing: false)
    #expect(rig.send(intent).refusalCode == .emptyQueue)
  }

  @Test func aCommitIsPlacedOneLeadAheadOnTheGrid() {
    var rig = Rig()
    rig.playback.lead = .milliseconds(90)
    rig.send(.seek(to: seconds(30)))
    rig.settle()
    #expect(rig.playback.timeline.splice.start == rig.now + .milliseconds(100))
    #expect(rig.here.position == seconds(30))
  }

  @Test func seeksAreClampedToTheTrack() {
    var rig = Rig(playing: false)
    rig.send(.seek(to: seconds(5000)))
    rig.settle()
    #expect(rig.here.position == seconds(100))
    rig.send(.seekBy(seconds(-500)))
    rig.settle()
    #expect(rig.here.position == .zero)
  }

  @Test func anIndefiniteDurationClampsNothing() {
    var rig = Rig(playing: false)
    rig.send(.seek(to: seconds(5000)))
    rig.tell(.trackBecameReady(TrackID("a"), duration: .indefinite))
    #expect(rig.seeks == [seconds(5000)])
  }

  @Test func relativeSeeksBuildOnThePendingTarget() {
    var rig = Rig()
    rig.send(.seek(to: seconds(10)))
    rig.send(.seekBy(seconds(15)))
    rig.send(.seekBy(seconds(15)))
    rig.settle()
    #expect(rig.seeks == [seconds(10), seconds(40)])
  }

  @Test func pauseActsAtOnceDuringASeek() {
    var rig = Rig()
    rig.send(.seek(to: seconds(10)))
    rig.send(.pause)
    #expect(rig.commands.last == .stop(keeping: TrackID("a")))
    rig.settle()
    #expect(rig.plan == ["rest"])
    #expect(rig.seeks == [seconds(10)])
    #expect(rig.here.position == seconds(10))
  }

  @Test func resumeStartsWherePauseStoppedWithoutPreparing() {
    var rig = Rig()
    rig.send(.pause)
    let stopped = rig.here.position
    rig.wait(5000)
    rig.send(.play)
    #expect(
      rig.commands == [.stop(keeping: TrackID("a")), .seek(rig.playback.queue.entries[0], stopped)])
  }

  @Test func steppingPastEitherEndIsRefusedUnlessRepeatIsOn() {
    var rig = Rig("ab")
    #expect(rig.send(.skip(.backward, from: nil)).refusalCode == .noPreviousTrack)
    rig.send(.skip(.forward, from: nil))
    #expect(rig.send(.skip(.forward, from: nil)).refusalCode == .noNextTrack)
    rig.send(.setRepeat(.all))
    rig.send(.skip(.forward, from: nil))
    #expect(rig.track == "a")
    rig.send(.skip(.backward, from: nil))
    #expect(rig.track == "b")
  }

  @Test func twoSkipsFromOneEntryAdvanceOneTrack() {
    var rig = Rig()
    rig.send(.skip(.forward, from: EntryID(1)))
    #expect(rig.send(.skip(.forward, from: EntryID(1))) == .superseded)
    rig.settle()
    #expect(rig.send(.skip(.forward, from: EntryID(1))) == .superseded)
    #expect(rig.track == "b")
  }

  @Test func theRoomIsToldOfAWaitAndGoesQuietAfterHalfASecond() {
    var rig = Rig()
    rig.send(.skip(.forward, from: nil))
    #expect(rig.playback.isWaiting)
    #expect(rig.effects.contains(.broadcastState))
    rig.wait(499)
    #expect(rig.playback.timeline.last.isPlaying)
    rig.wait(1)
    #expect(!rig.playback.timeline.last.isPlaying)
    rig.settle()
    #expect(rig.plan == ["b"])
  }

  @Test func ticketsAreAnsweredAsSupersededOrApplied() {
    var rig = Rig()
    rig.send(.seek(to: seconds(1)), id: 1)
    rig.send(.seek(to: seconds(2)), id: 2)
    #expect(rig.answers == [1: .superseded])
    rig.settle()
    #expect(rig.answers == [1: .superseded, 2: .applied])
  }

  @Test func aNaturalTrackChangeNeedsNoSplice() {
    var rig = Rig()
    let epoch = rig.playback.timeline.splice.epoch
    rig.endTrack(in: 6000)
    #expect(rig.commands == [.follow(with: rig.playback.queue.entries[1])])
    #expect(rig.track == "a")
    rig.wait(6500)
    #expect(rig.track == "b")
    #expect(rig.here.position == seconds(0.5))
    #expect(rig.playback.timeline.splice.epoch == epoch)
  }

  @Test func theStateIsBroadcastWhenATrackChangeIsHeard() {
    var rig = Rig()
    rig.endTrack(in: 6000)
    #expect(rig.playback.nextTrackChange == rig.now + .seconds(6))
    rig.effects = []
    rig.wait(6000)
    rig.tell(.deadlinePassed)
    #expect(rig.effects == [.broadcastState] && rig.playback.nextTrackChange == nil)
  }

  @Test func playAfterTheEndGoesOnOrStartsOver() {
    for (added, expected) in [([], "a"), ([TrackID("z")], "z")] {
      var rig = Rig("a")
      rig.endTrack(in: 1000)
      rig.wait(2000)
      rig.send(.enqueue(added, next: false))
      #expect(!rig.here.isPlaying)
      rig.send(.play)
      rig.settle()
      #expect(rig.plan == [expected])
      #expect(rig.here.position == .zero)
    }
  }
}
