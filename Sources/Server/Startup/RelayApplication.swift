import Core
import Crypto
package import Posix
import Relay
import Runtime
import Transport

/// Starts a relay, and serves until a signal comes.
@MainActor
package final class RelayApplication {
  /// How long the last guests and the server get to hear the goodbye.
  private static let goodbyeSpan = TimeSpan.milliseconds(200)

  private let configuration: Configuration
  private let ports: OpenPorts
  private let identity: Introduction
  private let broker: NATSBroker
  private let scheduler = LoopScheduler()
  private let log: ConsoleLog
  private var server: WebServer?
  private var isStopping = false
  private lazy var relay: Relay = Relay(
    as: identity, serving: configuration.serverName,
    ports: RelayPorts(servesTLS: ports.secure != nil, secondPort: ports.addresses.secondPort),
    broker: broker, scheduler: scheduler, log: log
  ) { [unowned self] site in
    router.adopt(site)
    server?.limits = site.limits
  }
  private lazy var router = RelayRouter(
    relay: relay,
    problems: RequestProblems(limits: configuration.limits, scheduler: scheduler, log: log))
  private lazy var exitTimer = scheduler.makeTimer { EventLoop.stop() }

  package init(_ configuration: Configuration, version: String) throws(Failure) {
    self.configuration = configuration
    ports = try OpenPorts(configuration, selfSigned: nil)
    log = try ConsoleLog(level: configuration.logLevel, format: configuration.logFormat)
    broker = try NATSBroker(configuration.broker, scheduler: scheduler, log: log)
    let name =
      configuration.relayName ?? Subjects.name(like: "\(Process.hostName)-\(ports.addresses.port)")
    identity = Introduction(name: name, run: Secret.text(length: 10), version: version)
  }

  package func serve() throws(Failure) {
    server = try ports.serve(
      configuration, capacity: Descriptors.claimForRelay(), router: router,
      raw: router)
    EventLoop.onTermination(stop)
    try ports.handleHangUps(scheduler: scheduler, log: log, stop: stop)
    let origins = [ports.addresses.origins[0], ports.addresses.secondOrigin].compactMap(\.self)
    log.write(
      .info, "serving",
      "The relay \(identity.name.quoted) is at \(origins.joined(separator: " and ")).")
    if let port = ports.source?.port {
      log.write(.info, "serving_sources", "DJ software can connect on port \(port).")
    }
    let batching = LoopBatching { [relay] in relay.hasLargeCrowd }
    withExtendedLifetime(batching) { EventLoop.run() }
  }

  /// A second signal ends the relay at once.
  private func stop() {
    guard !exchange(&isStopping, with: true) else { return EventLoop.stop() }
    log.write(.info, "stopping", "Stopping. Listeners are being sent to other relays.")
    server?.stopAccepting()
    relay.drain { [unowned self] in exitTimer.fire(after: Self.goodbyeSpan) }
  }
}
