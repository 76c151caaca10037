import Core
import Media
import Posix
import Store
import Transport
import Wire

/// What every part of the server needs.
@MainActor
final class Services {
  nonisolated let mailbox: Mailbox
  nonisolated let log: Log
  nonisolated let limits: Limits
  /// With a certificate that a crowd would accept.
  let servesTLS: Bool
  let site: Site
  let journal: Journal
  let metrics = Metrics()
  private let housekeeping = Housekeeping()

  init(database: sending Database, limits: Limits, log: Log, servesTLS: Bool, site: Site)
    throws(Failure)
  {
    (self.servesTLS, self.site) = (servesTLS, site)
    (mailbox, self.log, self.limits) = (Mailbox(), log, limits)
    journal = try Journal(database: database, mailbox: mailbox, log: log)
  }

  func helper(_ priority: Helper.Priority) -> Helper {
    let helper = Helper(priority)
    housekeeping.mind(helper)
    return helper
  }

}
