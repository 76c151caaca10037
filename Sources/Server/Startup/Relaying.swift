import Core
import Outputs
import Posix
import Relay
import Rooms
import Runtime
import Transport

/// What a server has for its relays, if it is given a broker.
@MainActor
struct Relaying {
  let broker: NATSBroker
  let statistics = RelayStatistics()
  private let configuration: Configuration
  private let scheduler: any Scheduler
  private let log: any Log

  init?(_ configuration: Configuration, scheduler: any Scheduler, log: any Log) throws(Failure) {
    guard !configuration.broker.addresses.isEmpty else { return nil }
    broker = try NATSBroker(configuration.broker, scheduler: scheduler, log: log)
    self.configuration = configuration
    self.scheduler = scheduler
    self.log = log
  }

  func makeHub(
    of parts: Components, version: String, router: Router, raw: any RawProtocol,
    pageFiles: [PageFile]
  ) -> RelayHub {
    // The first room's id is random, is no secret, and lasts as long as the data folder.
    let name = configuration.serverName ?? parts.firstRoom.room.id.text
    log.write(.info, "serving_relays", "Relays know this server as \(name.quoted).")
    let site = SiteCopy(
      files: pageFiles, allowedOrigins: configuration.otherOrigins, limits: configuration.limits)
    return RelayHub(
      as: Introduction(name: name, run: parts.sockets.feeds.clockName, version: version),
      services: RelayHub.Services(router: router, raw: raw, site: site), registry: parts.registry,
      streams: parts.httpStreams, statistics: statistics, broker: broker, scheduler: scheduler,
      log: log)
  }
}
