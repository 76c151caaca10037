package import Core

/// How long a downloader waits.
package struct Timeouts: Sendable {
  /// For each connection, with its name lookup and TLS handshake.
  package var connecting: TimeSpan
  /// For a whole document, with its redirects.
  package var document: TimeSpan
  /// For a file's next bytes, before trying again.
  package var stall: TimeSpan
  /// Before the second retry, as the first comes at once. It doubles from there.
  package var backoff: TimeSpan
  /// For a file's next new bytes, over all retries. It also caps a wait for `Retry-After`.
  package var outage: TimeSpan

  package init(
    connecting: TimeSpan = .seconds(10), document: TimeSpan = .seconds(60),
    stall: TimeSpan = .seconds(15), backoff: TimeSpan = .milliseconds(500),
    outage: TimeSpan = .seconds(60)
  ) {
    self.connecting = connecting
    self.document = document
    self.stall = stall
    self.backoff = backoff
    self.outage = outage
  }
}
