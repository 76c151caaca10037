import Core
import Posix
import Relay
import Server

/// The flags about the broker, and those of `tutti relay`.
enum RelayFlags {
  /// A relay has these from `serve`. All other settings are its server's.
  private static let shared = [
    "--host", "--port", "--source-port", "--tls-cert", "--tls-key", "--tls-port", "--trusted-proxy",
    "--log-level", "--log-format", "--max-per-address",
  ]

  static var all: [Flag] { broker + [name] + Flags.all.filter { shared.contains($0.name) } }

  static var broker: [Flag] {
    [
      Flag(
        name: "--nats", value: .other("URL"),
        help: "The NATS broker for relays, or each of its nodes (default: none)", repeats: true
      ) { value, settings throws(Failure) in
        for url in value.text.split(separator: ",") {
          // The value is not shown, as it may hold a password.
          guard let address = BrokerAddress(String(url)) else {
            throw Failure("takes addresses such as nats://host:4222 or tls://user:password@host")
          }
          settings.configuration.broker.addresses.append(address)
          if address.isSecure { settings.configuration.broker.requiresTLS = true }
        }
      },
      Flag(
        name: "--nats-name", value: .other("NAME"),
        help: "The server's name, where several share a broker"
      ) { value, settings throws(Failure) in
        settings.configuration.serverName = try checkedName(value)
      },
      Flag(name: "--nats-credentials", value: .file, help: "A NATS user's .creds file") {
        $1.configuration.broker.credentials = $0
      },
      Flag(name: "--nats-ca", value: .file, help: "PEM certificate to trust for the broker") {
        $1.configuration.broker.authority = $0
      },
      Flag(name: "--nats-cert", value: .file, help: "PEM certificate to show the broker") {
        $1.configuration.broker.certificate = $0
      },
      Flag(name: "--nats-key", value: .file, help: "That certificate's PEM private key") {
        $1.configuration.broker.key = $0
      },
    ]
  }

  static var name: Flag {
    Flag(
      name: "--relay-name", value: .other("NAME"),
      help: "For relay: its name in metrics and subjects (default: host and port)"
    ) { value, settings throws(Failure) in
      settings.configuration.relayName = try checkedName(value)
    }
  }

  private static func checkedName(_ value: Path) throws(Failure) -> String {
    guard Subjects.isName(value.text) else {
      throw Failure("takes \(Subjects.nameRule), not \(value.text.quoted)")
    }
    return value.text
  }
}
