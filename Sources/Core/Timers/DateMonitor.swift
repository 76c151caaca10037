/// Tells the passing of time from a jump of the system's date, by comparing the date with the
/// server's own clock.
package struct DateMonitor: Sendable {
  package enum Change: Sendable {
    case sameMinute
    /// Also the first reading.
    case newMinute
    case jump
  }

  /// A smaller step is a clock being corrected.
  private static let maxStepSeconds: UInt = 60

  private var last: (date: Int, instant: ServerInstant)?

  package init() {}

  /// `date` is in seconds since 1970.
  package mutating func read(date: Int, now: ServerInstant) -> Change {
    guard let previous = exchange(&last, with: (date, now)) else { return .newMinute }
    let expected = previous.date &+ Int((now - previous.instant).seconds)
    if (date &- expected).magnitude > Self.maxStepSeconds { return .jump }
    return date / 60 == previous.date / 60 ? .sameMinute : .newMinute
  }
}
