import Core
import Posix
import Relay

/// The broker, for a server that has relays.
@MainActor
struct BrokerChecks {
  /// NATS's default. Tutti's largest messages are a good deal smaller.
  private static let wantedMessageBytes = 1 << 20

  let configuration: Configuration

  var all: [() -> [Diagnosis]] { settings.addresses.isEmpty ? [] : [nodes, encryption] }

  private var settings: BrokerSettings { configuration.broker }

  /// Each node is tried by itself, as a cluster would hide one that is down.
  private func nodes() -> [Diagnosis] {
    let outcomes = settings.addresses.map { address in
      var alone = settings
      alone.addresses = [address]
      return (address, Result { () throws(Failure) in try examine(alone) })
    }
    let anyAnswers = outcomes.contains { (try? $0.1.get()) != nil }
    return outcomes.map { address, outcome in
      switch outcome {
      case .success(let diagnosis): diagnosis
      case .failure(let failure):
        Diagnosis(
          verdict: anyAnswers ? .warning : .problem,
          finding: "cannot use the broker at \(address.text): \(failure.reason)",
          fix: "Check that nats-server runs there, and --nats with its password and certificates.")
      }
    }
  }

  private func examine(_ node: BrokerSettings) throws(Failure) -> Diagnosis {
    try node.checkFiles()
    let connection = try NATSConnection(node)
    let name = "the broker at \(node.text)"
    // No relay listens under these subjects, as no server's run is called "doctor".
    let subjects = Subjects(server: configuration.serverName ?? "doctor", run: "doctor")
    for prefix in [Subjects.find, subjects.up] { connection.subscribe(to: prefix + ">") }
    for prefix in [Subjects.found, subjects.down, subjects.rooms] {
      connection.publish([], to: prefix + "doctor.doctor")
    }
    do { try connection.confirm() } catch {
      return .problem(
        "\(name) refuses what a server needs: \(error.reason)",
        fix: "Give its user the permissions in docs/relays.md, and the server its --nats-name.")
    }
    guard connection.maxMessageBytes >= Self.wantedMessageBytes else {
      return .warning(
        "\(name) takes messages of only \(connection.maxMessageBytes) bytes",
        fix: "Set its max_payload to 1MB or more.")
    }
    return .ok("\(name) answers")
  }

  private func encryption() -> [Diagnosis] {
    let isLocal = settings.addresses.allSatisfy {
      $0.host == "localhost" || ServerAddresses.isLoopback($0.host)
    }
    guard !isLocal, !settings.needsTLS else { return [] }
    return [
      .warning(
        "guests' keys cross the broker, and Tutti does not insist on TLS to it",
        fix: "Use tls:// in --nats, unless the network is private.")
    ]
  }
}
