import Core
import Media
import Posix
import Store
import Transport
import Wire

/// What every part of the server needs.
@MainActor
final class Services {
  /// A helper that has had nothing to do for this long gives its memory back.
  private static let restInterval = TimeSpan.seconds(60)

  /// Memory is returned to the system when this many connections have come or gone.
  private static let (tidyInterval, connectionsWorthTidying) = (TimeSpan.seconds(5), 16)

  nonisolated let mailbox: Mailbox
  nonisolated let log: Log
  nonisolated let limits: Limits
  /// To everyone, as there is no plain port.
  let servesTLS: Bool
  let site: Site
  let journal: Journal
  let metrics = Metrics()
  private var turnoverAtTidy = 0
  private lazy var tidyTimer = Timer { [unowned self] in tidy() }
  private var helpers: [Helper] = []
  private lazy var restTimer = Timer { [unowned self] in
    for helper in helpers { helper.restIfIdle() }
  }

  init(database: sending Database, limits: Limits, log: Log, servesTLS: Bool, site: Site)
    throws(Failure)
  {
    (self.servesTLS, self.site) = (servesTLS, site)
    (mailbox, self.log, self.limits) = (Mailbox(), log, limits)
    journal = try Journal(database: database, mailbox: mailbox, log: log)
    tidyTimer.fire(after: Self.tidyInterval, repeating: true)
    restTimer.fire(after: Self.restInterval, repeating: true)
  }

  func helper(_ priority: Helper.Priority) -> Helper {
    helpers.append(Helper(priority))
    return helpers[helpers.count - 1]
  }

  private func tidy() {
    let turnover = Traffic.connections + 2 * Traffic.closedConnections
    guard turnover - turnoverAtTidy >= Self.connectionsWorthTidying else { return }
    turnoverAtTidy = turnover
    Usage.returnFreeMemory()
  }
}
