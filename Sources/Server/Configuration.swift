package import Core
package import Crypto
package import Posix

package struct Configuration: Equatable, Sendable {
  /// With none, the demo tunes play.
  package var folders: [Path] = []
  /// Nil for every address.
  package var host: String?
  package var port = 8440
  /// Nil to take no Snapcast speakers.
  package var snapcastPort: Int?
  package var dataFolder: Path?
  package var pageFolder: Path?
  package var certificate: Certificate?
  package var allowedOrigins: [String] = []
  /// Anyone may create a room that plays only its own uploads.
  package var allowsOpenRooms = false
  package var hidesLinks = false
  package var allowsPrivateFeeds = false
  package var allowsHostFeeds = false
  /// Between a feed's refreshes that nobody asked for. 0 for none.
  package var refreshMinutes = 60
  package var opusKilobits = 128
  /// Between scans that nothing prompted. 0 for none.
  package var rescanMinutes = 10
  package var logLevel = LogLevel.info
  package var logFormat = LogFormat.text
  package var limits = Limits()

  package init() {}
}
