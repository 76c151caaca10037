import CAvahi
import Core
package import Posix

/// A connection to the machine's Avahi daemon. Its calls block on D-Bus, so one thread must own it.
package final class AvahiConnection {
  /// How long to wait for a daemon that is not running.
  static let retryInterval = TimeSpan.seconds(5)

  let client: OpaquePointer
  private let poll: OpaquePointer

  package init() throws(Failure) {
    guard let poll = avahi_simple_poll_new() else { throw Failure("out of memory") }
    var code: Int32 = 0
    guard
      let client = avahi_client_new(
        avahi_simple_poll_get(poll), AvahiClientFlags(0), nil, nil, &code)
    else {
      avahi_simple_poll_free(poll)
      throw Self.failure(code)
    }
    self.poll = poll
    self.client = client
  }

  deinit {
    avahi_client_free(client)
    avahi_simple_poll_free(poll)
  }

  /// Such as "pi.local".
  package var hostName: String? {
    avahi_client_get_host_name_fqdn(client).map(String.init(cString:))
  }

  /// False while the daemon is still settling its host name.
  var isReady: Bool { avahi_client_get_state(client) == AVAHI_CLIENT_S_RUNNING }

  /// Blocks until the daemon has said something. Throws once it has gone.
  func waitForChange() throws(Failure) {
    avahi_simple_poll_iterate(poll, -1)
    if avahi_client_get_state(client) == AVAHI_CLIENT_FAILURE { throw lastFailure }
  }

  var lastFailure: Failure { Self.failure(avahi_client_errno(client)) }

  static func failure(_ code: Int32) -> Failure {
    Failure(String(cString: avahi_strerror(code)).lowercased())
  }
}
