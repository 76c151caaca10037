import Core
import Transport

/// What the server counts as it runs.
@MainActor
final class Metrics {
  private static let lagInterval = TimeSpan.milliseconds(100)

  var audioMessages = 0
  var lateChunks = 0
  var seeks = 0
  var coalescedSeeks = 0
  var seekTime = Histogram()
  private(set) var loopLag = Histogram()
  private var lagDue = ServerInstant.origin
  private lazy var lagTimer = Timer { [unowned self] in
    loopLag.add(max(EventLoop.now - lagDue, .zero))
    watchLoop()
  }

  /// Call it once, when the loop is about to run.
  func watchLoop() {
    lagDue = EventLoop.now + Self.lagInterval + Timer.slack
    lagTimer.fire(after: Self.lagInterval)
  }
}
