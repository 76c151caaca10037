package import Core
package import Crypto
package import Inputs
package import Posix
package import Relay
package import Runtime
package import Transport

/// All that the flags and variables of `tutti serve` and `tutti relay` can set.
package struct Configuration: Equatable, Sendable {
  /// With none, the demo tunes play.
  package var folders: [Path] = []
  /// Nil for every address.
  package var host: String?
  package var port = ServerAddress.usualPort
  /// Nil to take no Snapcast speakers.
  package var snapcastPort: Int?
  /// Nil to choose by the kind of speaker.
  package var snapcastCodec: SpeakerFormat.Codec?
  /// Nil to take no Sendspin devices.
  package var sendspinPort: Int?
  /// Nil to take no MPD clients.
  package var mpdPort: Int?
  /// Nil to take DJs' sources only on the web ports.
  package var sourcePort: Int?
  package var inputs: [PipeSetting] = []
  package var dataFolder: Path?
  package var pageFolder: Path?
  package var certificate: Certificate?
  package var signsOwnCertificate = false
  /// Nil to serve a certificate on `port`, or a self-signed one on the next.
  package var tlsPort: Int?
  package var publicURL: ServerAddress?
  package var proxies = TrustedProxies()
  package var allowedOrigins: [String] = []
  /// Anyone may create a room that plays only its own uploads.
  package var allowsOpenRooms = false
  package var hidesLinks = false
  /// The server is not announced on the local network.
  package var skipsDiscovery = false
  package var allowsPrivateFeeds = false
  package var allowsHostFeeds = false
  /// The time between a feed's refreshes that nobody asked for. 0 for none.
  package var refreshMinutes = 60
  package var opusKilobits = 128
  /// The time between scans that nothing prompted. 0 for none.
  package var rescanMinutes = 10
  package var broker = BrokerSettings()
  /// The server's name on the broker. Nil for a name of its own, or on a relay for the only server there.
  package var serverName: String?
  /// Nil for the host's name and the port.
  package var relayName: String?
  package var logLevel = LogLevel.info
  package var logFormat = LogFormat.text
  package var limits = Limits()

  package init() {}

  /// The origins whose pages may use the server, besides the one that a request names as its host.
  var otherOrigins: [String] { allowedOrigins + [publicURL?.origin].compactMap(\.self) }

  /// The ports for http and https. At least one is set.
  var webPorts: (plain: Port?, secure: Port?) {
    let main = Port(number: port, flag: "--port")
    if let tlsPort { return (main, Port(number: tlsPort, flag: "--tls-port")) }
    guard signsOwnCertificate else { return certificate == nil ? (main, nil) : (nil, main) }
    let next = port == 0 ? 0 : port == Int(UInt16.max) ? port - 1 : port + 1
    return (main, Port(number: next, flag: "--tls-port"))
  }

  var snapcastListeningPort: Port? {
    snapcastPort.map { Port(number: $0, flag: "--snapcast-port") }
  }

  var sourceListeningPort: Port? { sourcePort.map { Port(number: $0, flag: "--source-port") } }

  var sendspinListeningPort: Port? {
    sendspinPort.map { Port(number: $0, flag: "--sendspin-port") }
  }

  var mpdListeningPort: Port? { mpdPort.map { Port(number: $0, flag: "--mpd-port") } }
}
