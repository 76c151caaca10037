/// A pausable timer. Its start and its stop may each be set a moment in the future.
package struct Countdown: Equatable, Sendable {
  /// The time left at `start`.
  package private(set) var span: TimeSpan
  package private(set) var start: ServerInstant
  /// When the timer stops. Nil while it runs.
  package private(set) var stop: ServerInstant?

  /// A stopped timer with `span` left.
  init(_ span: TimeSpan) {
    self.span = span
    start = .origin
    stop = .origin
  }

  /// When the timer reaches zero. Nil while it is stopped.
  var end: ServerInstant? { stop == nil ? start + span : nil }

  /// The time left at `instant`, which is negative after the end.
  func left(at instant: ServerInstant) -> TimeSpan {
    span - max(min(instant, stop ?? instant) - start, .zero)
  }

  mutating func run(from instant: ServerInstant) {
    guard let stopped = stop else { return }
    span = left(at: stopped)
    start = instant
    stop = nil
  }

  mutating func halt(at instant: ServerInstant) { stop = stop ?? max(instant, start) }
}
