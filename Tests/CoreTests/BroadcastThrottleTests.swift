import Core
import Testing

@Suite struct BroadcastThrottleTests {
  @Test func aStormIsReportedTwentyTimesASecondAndItsEndAtOnce() {
    var rig = Rig()
    var throttle = BroadcastThrottle()
    var sent = 0
    for step in 0..<1000 {
      rig.now = rig.now + .milliseconds(1)
      rig.send(.seek(to: seconds(Double(step % 90))))
      if throttle.shouldSend(isNew: true, of: rig.playback, now: rig.now) { sent += 1 }
    }
    #expect((29...31).contains(sent))
    rig.settle()
    let isReleased = throttle.shouldSend(isNew: true, of: rig.playback, now: rig.now)
    #expect(isReleased && throttle.deadline == nil)
  }

  @Test func whatWasHeldGoesOutAtTheDeadline() throws {
    var rig = Rig()
    var throttle = BroadcastThrottle()
    rig.send(.seek(to: seconds(5)))
    while throttle.shouldSend(isNew: true, of: rig.playback, now: rig.now) {}
    let due = try #require(throttle.deadline)
    let shouldSend = (0..<2).map { _ in
      throttle.shouldSend(isNew: false, of: rig.playback, now: due)
    }
    #expect(shouldSend == [true, false])
  }
}
