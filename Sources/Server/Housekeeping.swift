import Core
import Media
import Posix
import Transport

/// Gives memory that is no longer needed back to the system.
@MainActor
final class Housekeeping {
  /// A helper that has had nothing to do for this long is ended.
  private static let restInterval = TimeSpan.seconds(60)
  /// Free memory is returned when this many connections have come or gone.
  private static let (tidyInterval, connectionsWorthTidying) = (TimeSpan.seconds(5), 16)

  private var helpers: [Helper] = []
  private var turnoverAtTidy = 0
  private lazy var tidyTimer = Timer { [unowned self] in tidy() }
  private lazy var restTimer = Timer { [unowned self] in
    for helper in helpers { helper.restIfIdle() }
  }

  init() {
    tidyTimer.fire(after: Self.tidyInterval, repeating: true)
    restTimer.fire(after: Self.restInterval, repeating: true)
  }

  func mind(_ helper: Helper) { helpers.append(helper) }

  private func tidy() {
    let turnover = Traffic.connections + 2 * Traffic.closedConnections
    guard turnover - turnoverAtTidy >= Self.connectionsWorthTidying else { return }
    turnoverAtTidy = turnover
    Usage.returnFreeMemory()
  }
}
