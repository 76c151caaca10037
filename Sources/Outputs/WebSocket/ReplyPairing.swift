import Core

/// Decides which of a listener's clock replies share a write with the next audio.
///
/// That halves the writes, but audio in the same Wi-Fi frame or TLS record delays the reply. So it is
/// done only in a large room. A client goes by its quickest replies, so some still go alone.
struct ReplyPairing {
  private static let minRoomSize = 200
  /// Clients probe every 2 s, or faster.
  private static let minPairInterval = TimeSpan.milliseconds(1800)
  /// A page goes by the replies of the last minute.
  private static let maxLoneInterval = TimeSpan.seconds(19)

  private var lastPaired = ServerInstant.origin
  private var lastAlone = ServerInstant.origin

  /// Notes a probe, and returns whether audio should go with its reply.
  mutating func noteProbe(at now: ServerInstant, roomSize: Int) -> Bool {
    let isPaired =
      roomSize >= Self.minRoomSize && now - lastPaired >= Self.minPairInterval
      && now - lastAlone < Self.maxLoneInterval
    if isPaired { lastPaired = now } else { lastAlone = now }
    return isPaired
  }
}
