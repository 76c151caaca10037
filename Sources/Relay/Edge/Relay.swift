package import Core
import Crypto
import Outputs
package import Runtime

/// How a relay's guests reach it.
package struct RelayPorts {
  /// A crowd on TLS takes longer to write to, and so needs more notice of a splice.
  let servesTLS: Bool
  /// The port for https, where that is served beside plain http.
  let secondPort: Int?

  package init(servesTLS: Bool, secondPort: Int?) {
    self.servesTLS = servesTLS
    self.secondPort = secondPort
  }
}

/// A relay: it finds its server, links to it, and passes its guests on. When the link ends it starts again.
@MainActor
package final class Relay {
  private static let drainStep = TimeSpan.milliseconds(100)
  /// Listeners are sent away in at most this many steps, which is 20 s.
  private static let drainSteps = 200

  private let identity: Introduction
  private let serverName: String?
  private let ports: RelayPorts
  private let broker: any Broker
  private let scheduler: any Scheduler
  private let log: any Log
  private let onSite: (SiteCopy) -> Void
  private var uplink: Uplink?
  private var drainTimer: (any Timer)?
  private lazy var finder = ServerFinder(
    as: identity, seeking: serverName, broker: broker, scheduler: scheduler, log: log
  ) { [unowned self] in link(to: $0) }

  /// With no `serverName`, it serves the broker's only server. `onSite` is called for each new link.
  package init(
    as identity: Introduction, serving serverName: String?, ports: RelayPorts, broker: any Broker,
    scheduler: any Scheduler, log: any Log, onSite: @escaping (SiteCopy) -> Void
  ) {
    self.identity = identity
    self.serverName = serverName
    self.ports = ports
    self.broker = broker
    self.scheduler = scheduler
    self.log = log
    self.onSite = onSite
    finder.search()
  }

  package var hasLargeCrowd: Bool { uplink?.feeds.hasLargeCrowd ?? false }

  /// The link, if the relay can take a guest now.
  package func readyUplink() throws(Refusal) -> Uplink {
    guard drainTimer == nil else { throw Refusal(unreachable: "This relay is stopping.") }
    guard let uplink else {
      throw broker.isConnected
        ? Refusal(unreachable: "This relay has not found its server.")
        : Refusal(unreachable: "This relay cannot reach its broker.")
    }
    if let refusal = uplink.refusal { throw refusal }
    return uplink
  }

  /// Sends the listeners away a few at a time, so that the other relays and the server can take them in.
  package func drain(then finish: @escaping @MainActor () -> Void) {
    let perStep = (uplink?.guestCount ?? 0) / Self.drainSteps + 1
    var stepsLeft = Self.drainSteps
    drainTimer = scheduler.makeTimer { [unowned self] in
      stepsLeft -= 1
      if stepsLeft >= 0, let uplink, uplink.guestCount > 0 { return uplink.sendAway(perStep) }
      drainTimer?.cancel()
      uplink.take()?.end(telling: nil)
      finish()
    }
    drainTimer?.fire(after: Self.drainStep, repeating: true)
  }

  private func link(to server: Introduction) {
    uplink = Uplink(
      to: server, as: "\(identity.name).\(Secret.text(length: 10))", ports: ports,
      broker: broker, scheduler: scheduler
    ) { [unowned self] event in
      switch event {
      case .welcomed(let site):
        onSite(site)
        log.write(.info, "server_found", "Relaying for the server \(server.name.quoted).")
      case .ended(let reason):
        log.write(.warning, "server_lost", "Lost the server \(server.name.quoted): \(reason).")
        uplink = nil
        finder.search()
      }
    }
  }
}

extension Refusal {
  init(unreachable problem: String) { self.init(.serverUnreachable, problem, wait: .seconds(1)) }
}
