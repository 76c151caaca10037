import Core
import Testing

@Suite struct BroadcastThrottleTests {
  @Test func aStormIsReportedTwentyTimesASecondAndItsEndAtOnce() {
    var rig = Rig()
    var pace = BroadcastThrottle()
    var sent = 0
    for step in 0..<1000 {
      rig.now = rig.now + .milliseconds(1)
      rig.send(.seek(to: seconds(Double(step % 90))))
      if pace.releases(isNew: true, of: rig.playback, now: rig.now) { sent += 1 }
    }
    #expect((29...31).contains(sent))
    rig.settle()
    let isReleased = pace.releases(isNew: true, of: rig.playback, now: rig.now)
    #expect(isReleased && pace.deadline == nil)
  }

  @Test func whatWasHeldGoesOutAtTheDeadline() throws {
    var rig = Rig()
    var pace = BroadcastThrottle()
    rig.send(.seek(to: seconds(5)))
    while pace.releases(isNew: true, of: rig.playback, now: rig.now) {}
    let due = try #require(pace.deadline)
    let releases = (0..<2).map { _ in pace.releases(isNew: false, of: rig.playback, now: due) }
    #expect(releases == [true, false])
  }
}
