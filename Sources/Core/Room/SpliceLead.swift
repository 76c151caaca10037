/// Works out how far ahead a splice must be placed to reach a room's listeners in time.
package struct SpliceLead: Sendable {
  /// The time to render and encode the first audio, and for a client to decode it. Waiting for
  /// the next packet's start adds up to 20 ms.
  package static let minSpan = TimeSpan.milliseconds(10)
  /// One slow listener holds the room back no further than this, and joins late instead.
  package static let maxSpan = TimeSpan.milliseconds(200)
  /// The delay assumed until a listener reports one: a home network and a built-in speaker.
  package static let typicalDelay = TimeSpan.milliseconds(90)
  /// The cost of writing a state message and the first audio to one more socket, with a margin:
  /// reaching 10,000 takes from 250 to over 500 ms on a shared host, and up to 850 ms over TLS.
  private static let perListener = (
    plain: TimeSpan.microseconds(70), tls: TimeSpan.microseconds(100)
  )
  /// The limit for `round`, however large the crowd.
  private static let maxRound = TimeSpan.seconds(1)
  /// A relay holds the room back no further than this: its own largest lead, and 400 ms on the way.
  private static let maxRelayNotice = TimeSpan.milliseconds(1500)
  private static let step = TimeSpan.milliseconds(5)

  /// The number of listeners at each delay, rounded up to a step, so that no change has to visit
  /// every listener.
  private var counts = [Int](repeating: 0, count: Self.bucket(Self.maxSpan) + 1)
  private var count = 0
  private var relayNotices: [TimeSpan] = []
  private let isEncrypted: Bool

  package init(isEncrypted: Bool = false) {
    self.isEncrypted = isEncrypted
  }

  /// How long it takes to send each listener one message.
  package var round: TimeSpan {
    min((isEncrypted ? Self.perListener.tls : Self.perListener.plain) * count, Self.maxRound)
  }

  /// The lead itself:
  ///
  /// `min(minSpan + slowest delay + round, max(maxSpan, minSpan + typicalDelay + round))`
  ///
  /// One slow listener is capped at `maxSpan`. A large crowd may exceed that, as most of it would
  /// otherwise be late. The lead is also at least the notice that any relay needs.
  package var span: TimeSpan {
    let slowest = Self.step * (counts.lastIndex { $0 > 0 } ?? 0)
    let own = min(
      Self.minSpan + slowest + round, max(Self.maxSpan, Self.minSpan + Self.typicalDelay + round))
    return max(own, min(relayNotices.max() ?? .zero, Self.maxRelayNotice))
  }

  /// Counts a listener. `delay` is the time from the server's socket to the listener's ear.
  package mutating func add(_ delay: TimeSpan) {
    counts[Self.bucket(delay)] += 1
    count += 1
  }

  package mutating func remove(_ delay: TimeSpan) {
    counts[Self.bucket(delay)] -= 1
    count -= 1
  }

  /// `notice` is the relay's own lead, and the time that a message takes to reach it.
  package mutating func addRelay(notice: TimeSpan) { relayNotices.append(notice) }

  package mutating func removeRelay(notice: TimeSpan) {
    if let index = relayNotices.firstIndex(of: notice) { relayNotices.remove(at: index) }
  }

  private static func bucket(_ delay: TimeSpan) -> Int {
    let bounded = min(max(delay, .zero), maxSpan)
    return Int((bounded.nanoseconds + step.nanoseconds - 1) / step.nanoseconds)
  }
}
