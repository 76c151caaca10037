import Core
import Runtime

/// Measures how late the loop runs a timer.
@MainActor
final class LoopLag {
  private static let interval = TimeSpan.milliseconds(100)

  private(set) var histogram = Histogram()
  private var due = ServerInstant.origin
  private lazy var timer = LoopTimer { [unowned self] in
    histogram.add(max(EventLoop.now - due, .zero))
    start()
  }

  /// Call this once, when the loop is about to run.
  func start() {
    due = EventLoop.now + Self.interval + LoopTimer.slack
    timer.fire(after: Self.interval)
  }
}
