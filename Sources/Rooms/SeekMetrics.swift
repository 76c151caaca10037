import Core
package import Runtime

/// Counts the seeks of all rooms.
@MainActor
package final class SeekMetrics {
  package private(set) var count = 0
  /// The seeks that replaced a target which had not been reached yet.
  package private(set) var coalescedCount = 0
  /// From a seek until its room had reached it.
  package private(set) var durations = Histogram()

  package init() {}

  func noteSeek(replacesAnother: Bool) {
    count += 1
    if replacesAnother { coalescedCount += 1 }
  }

  func noteArrival(after span: TimeSpan) { durations.add(span) }
}
