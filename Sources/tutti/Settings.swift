import Core
import Crypto
import Posix
import Relay
import Server

/// The settings from the command line and the environment. The command line wins.
struct Settings {
  var configuration = Configuration()
  var certificateChain: Path?
  var certificateKey: Path?
  /// The arguments that are not flags.
  let operands: [Path]

  init(_ arguments: ArraySlice<Path>, flags: [Flag]) throws(Failure) {
    let given = try Self.parse(arguments, flags: flags)
    operands = given.operands
    for (name, value) in given.flags {
      for flag in flags where flag.name == name { try apply(value, of: flag, named: name) }
    }
    for flag in flags where !given.contains(flag.name) {
      let variable = flag.name.variableName
      for value in Process.settings(variable, separatedBy: flag.repeats ? ", " : "") {
        try apply(value, of: flag, named: variable)
      }
    }
  }

  /// For `serve` and `doctor`.
  static func configuration(from arguments: ArraySlice<Path>) throws(Failure) -> Configuration {
    let settings = try Settings(arguments, flags: Flags.all)
    var configuration = try settings.combined()
    configuration.folders =
      settings.operands.isEmpty
      ? Process.settings(Environment.folders, separatedBy: ":") : settings.operands
    return configuration
  }

  static func relayConfiguration(from arguments: ArraySlice<Path>) throws(Failure) -> Configuration
  {
    let settings = try Settings(arguments, flags: RelayFlags.all)
    guard settings.operands.isEmpty else {
      throw Failure("a relay takes no folder, as it plays what its server does")
    }
    guard !settings.configuration.broker.addresses.isEmpty else {
      throw Failure("a relay needs --nats, with the address of its server's broker")
    }
    return try settings.combined()
  }

  /// The configuration, once the flags that go together have been checked.
  private func combined() throws(Failure) -> Configuration {
    var configuration = configuration
    let broker = configuration.broker
    guard !broker.addresses.isEmpty || broker == BrokerSettings() else {
      throw Failure("--nats-credentials, --nats-ca, --nats-cert and --nats-key need --nats")
    }
    guard (broker.certificate == nil) == (broker.key == nil) else {
      throw Failure("--nats-cert and --nats-key must be given together")
    }
    switch (certificateChain, certificateKey, configuration.signsOwnCertificate) {
    case (let chain?, let key?, false):
      configuration.certificate = Certificate(chain: chain, key: key)
    case (nil, nil, false) where configuration.tlsPort != nil:
      throw Failure("--tls-port needs --tls-self-signed, or --tls-cert and --tls-key")
    case (nil, nil, _): break
    case (_, _, true): throw Failure("--tls-self-signed cannot go with --tls-cert or --tls-key")
    default: throw Failure("--tls-cert and --tls-key must be given together")
    }
    return configuration
  }

  private static func parse(_ arguments: ArraySlice<Path>, flags: [Flag]) throws(Failure)
    -> Arguments
  {
    do {
      return try Arguments(
        arguments, switches: flags.filter { $0.value == .none }.map(\.name),
        valued: flags.filter { $0.value != .none }.map(\.name))
    } catch {
      switch error {
      case .unknownFlag(let name):
        throw Failure(unknown: "flag", name, among: flags.map(\.name) + [Environment.fileFlag])
      case .badValue(let failure): throw failure
      }
    }
  }

  private mutating func apply(_ value: Path, of flag: Flag, named name: String) throws(Failure) {
    do {
      try flag.apply(value, &self)
    } catch {
      throw Failure("\(name) \(error.reason)")
    }
  }
}

extension Failure {
  init(unknown kind: String, _ word: String, among known: [String]) {
    // The word may be a room's link, whose key must stay out of logs.
    let shown = String(word.prefix { $0 != "#" })
    self.init("unknown \(kind) \(shown.quoted): \(Suggestion(for: shown, among: known).advice)")
  }
}
