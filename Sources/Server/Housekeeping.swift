import Core
import Media
import Posix
import Runtime
import Transport

/// Gives memory that is no longer needed back to the system.
@MainActor
final class Housekeeping {
  /// A helper that has had nothing to do for this long is ended.
  private static let idleHelperInterval = TimeSpan.seconds(60)
  private static let trimInterval = TimeSpan.seconds(5)
  /// Free memory is returned once this many connections have come or gone.
  private static let turnoverWorthTrimming = 16

  private let scheduler: any Scheduler
  private var helpers: [Helper] = []
  private var turnoverAtTrim = 0
  private lazy var trimTimer = scheduler.makeTimer { [unowned self] in trim() }
  private lazy var helperTimer = scheduler.makeTimer { [unowned self] in
    for helper in helpers { helper.stopIfIdle() }
  }

  init(scheduler: any Scheduler) {
    self.scheduler = scheduler
    trimTimer.fire(after: Self.trimInterval, repeating: true)
    helperTimer.fire(after: Self.idleHelperInterval, repeating: true)
  }

  /// A helper whose process is ended while it is idle.
  func makeHelper(_ priority: Helper.Priority) -> Helper {
    let helper = Helper(priority)
    helpers.append(helper)
    return helper
  }

  private func trim() {
    let turnover = Traffic.connections + 2 * Traffic.closedConnections
    guard turnover - turnoverAtTrim >= Self.turnoverWorthTrimming else { return }
    turnoverAtTrim = turnover
    Usage.returnFreeMemory()
  }
}
