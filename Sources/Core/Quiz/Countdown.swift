/// Time that runs down between two instants, either of which may be a moment ahead.
package struct Countdown: Equatable, Sendable {
  /// What is left at `start`.
  package private(set) var span: TimeSpan
  package private(set) var start: ServerInstant
  /// Nil while it runs.
  package private(set) var stop: ServerInstant?

  /// Stopped.
  init(_ span: TimeSpan) {
    (self.span, start, stop) = (span, .origin, .origin)
  }

  /// When it reaches zero, if it runs.
  var end: ServerInstant? { stop == nil ? start + span : nil }

  /// Negative once it is over.
  func left(at instant: ServerInstant) -> TimeSpan {
    span - max(min(instant, stop ?? instant) - start, .zero)
  }

  mutating func run(from instant: ServerInstant) {
    guard let stopped = stop else { return }
    (span, start, stop) = (left(at: stopped), instant, nil)
  }

  mutating func halt(at instant: ServerInstant) { stop = stop ?? max(instant, start) }
}
