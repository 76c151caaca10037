import Core
import Testing

@Suite struct DownloadWaitTests {
  @Test func aSeekBeyondTheDownloadWaitsAsTheTargetAndANearerOneNeedNot() {
    var rig = Rig()
    rig.send(.seek(to: seconds(90)), id: 1)
    for _ in 0..<8 {
      rig.tell(.seekPending)
      #expect(rig.playback.isWaiting && rig.here.isPlaying && rig.here.position == seconds(90))
      rig.wait(100)
    }
    #expect(
      !rig.playback.timeline.last.isPlaying && rig.seeks == Array(repeating: seconds(90), count: 9))
    rig.send(.seek(to: seconds(3)), id: 2)
    rig.tell(.seekPending)
    rig.wait(100)
    rig.tell(.seekFinished)
    #expect(rig.answers == [1: .superseded, 2: .applied] && !rig.playback.isWaiting)
    #expect(
      rig.playback.timeline.last.isPlaying && rig.playback.timeline.last.position == seconds(3))
  }

  @Test func aSeamlessSpliceThatMissesItsInstantTakesALaterOne() {
    var rig = Rig()
    rig.tell(.mixChanged)
    rig.wait(700)
    rig.settle()
    rig.wait(100)
    rig.settle()
    #expect(rig.playback.timeline.splice.isSeamless && rig.playback.timeline.splice.start > rig.now)
  }

  @Test(arguments: [false, true]) func anUnderrunResumesFromTheSamePosition(isAtJoin: Bool) {
    var rig = Rig()
    if isAtJoin { rig.endTrack(in: 310) }
    let end = rig.now + .milliseconds(300)
    let position = isAtJoin ? .zero : rig.playback.timeline.last.position(at: end)
    rig.tell(.underrun(epoch: rig.playback.timeline.splice.epoch, at: end))
    #expect(rig.playback.isWaiting && rig.playback.timeline.splice.start == end)
    rig.settle()
    #expect(rig.plan == [isAtJoin ? "b" : "a"] && rig.playback.timeline.last.position == position)
  }
}
