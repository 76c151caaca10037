package import Core
package import Runtime
import Wire

/// What the feeds of one process share.
@MainActor
package final class FeedContext {
  package private(set) var audioMessageCount = 0
  /// The audio messages that followed a gap, because a listener had fallen behind the clock.
  package private(set) var lateMessageCount = 0

  /// Names this run of the server's clock, so that clients notice a restart.
  package let clockName: String
  let serverTime: () -> ServerInstant
  let schedule: SendSchedule
  var packetBytes = PacketBytesCache()

  /// On a relay, `serverTime` is not the scheduler's time.
  package init(
    clockName: String, scheduler: any Scheduler, serverTime: @escaping () -> ServerInstant
  ) {
    self.clockName = clockName
    self.serverTime = serverTime
    schedule = SendSchedule(scheduler: scheduler)
  }

  package var feedCount: Int { schedule.feedCount }

  /// So many are connected that their clock probes are worth reading in batches.
  package var hasLargeCrowd: Bool { feedCount >= 2000 }

  func countAudioMessage(isLate: Bool) {
    audioMessageCount += 1
    if isLate { lateMessageCount += 1 }
  }
}
