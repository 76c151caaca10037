import Core
import Media
import Posix
import Store
import Transport

/// What every part of the server needs.
@MainActor
final class Services {
  /// A helper that has had nothing to do for this long gives its memory back.
  private static let restInterval = TimeSpan.seconds(60)

  nonisolated let mailbox: Mailbox
  nonisolated let console: Console
  nonisolated let limits: Limits
  let journal: Journal
  private var helpers: [Helper] = []
  private lazy var restTimer = Timer { [unowned self] in
    for helper in helpers { helper.restIfIdle() }
  }

  init(database: sending Database, limits: Limits) throws(Failure) {
    (mailbox, console, self.limits) = (Mailbox(), try Console(), limits)
    journal = try Journal(database: database, mailbox: mailbox, console: console)
    restTimer.fire(after: Self.restInterval, repeating: true)
  }

  func helper(_ priority: Helper.Priority) -> Helper {
    helpers.append(Helper(priority))
    return helpers[helpers.count - 1]
  }
}
