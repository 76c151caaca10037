import Core
import Posix
import Runtime
import Transport

/// Says why a request is answered without being read, and warns the admin when the cause is theirs to mend.
@MainActor
final class RequestProblems {
  private let connectionsPerAddress: Int
  private let scheduler: any Scheduler
  private let log: any Log
  private var warnings = RateLimit(burst: 1, perSecond: 1 / 60)

  init(limits: Limits, scheduler: any Scheduler, log: any Log) {
    connectionsPerAddress = limits.connectionsPerAddress
    self.scheduler = scheduler
    self.log = log
  }

  func refusal(for problem: RequestProblem) -> Refusal {
    switch problem {
    case .tooManyConnections:
      Refusal(
        .tooManyConnections, "One address may have \(connectionsPerAddress) connections open.",
        wait: .seconds(1))
    case .full: noteFull()
    case .brokenAddress:
      Refusal(.invalidField, "An address may not hold a line break, even an escaped one.")
    case .lengthRequired:
      Refusal(.lengthRequired, "Send the body with a valid Content-Length, not in chunks.")
    }
  }

  private func noteFull() -> Refusal {
    let mayWarn = warnings.allows(now: scheduler.now)
    if mayWarn {
      log.write(
        .warning, "server_full",
        "Connections are being refused, as the server may open only \(Process.openFileLimit) "
          + "files. " + Descriptors.advice)
    }
    return Refusal(.serverFull, "The server is full.", wait: .seconds(5))
  }
}
