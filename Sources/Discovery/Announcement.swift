import CAvahi
import Core
package import Posix
package import Runtime

/// The server's ports, as other devices on the network find them by multicast DNS. It names the
/// machine and nothing of its rooms.
package struct Announcement: Sendable {
  /// One port.
  package struct Service: Sendable {
    /// Such as "_http._tcp".
    let type: String
    let port: Int
    /// One entry of the TXT record, such as "path=/".
    let text: String?

    package init(_ type: String, port: Int, text: String? = nil) {
      self.text = text
      self.type = type
      self.port = port
    }
  }

  /// A service's name is one DNS label, which holds 63 bytes.
  private static let maxHostBytes = 48

  private let services: [Service]
  private let interface: Int32
  private let family: Int32

  /// `address` is the one that the ports are bound to. With an `interface`, only its network is told.
  package init(_ services: [Service], boundTo address: String, interface: String?) {
    self.services = services
    self.interface = interface.map { Int32(if_nametoindex($0)) } ?? Int32(AVAHI_IF_UNSPEC)
    let bound = address.contains(":") ? AVAHI_PROTO_INET6 : AVAHI_PROTO_INET
    family = Int32(address == "::" ? AVAHI_PROTO_UNSPEC : bound)
  }

  /// Keeps the announcement up from a thread of its own. The daemon may start late, or restart.
  /// `address` gives the page's address for a host name.
  package func start(log: any Log, address: @escaping @Sendable (String) -> String) throws(Failure)
  {
    try Thread.start {
      var lastReason: String?
      while true {
        do throws(Failure) {
          try publish(on: AvahiConnection()) { host in
            lastReason = nil
            log.write(.info, "announced", "Devices on this network can also open \(address(host))")
          }
        } catch  where error.reason != lastReason {
          lastReason = error.reason
          log.write(.debug, "not_announced", "Avahi cannot announce the server: \(error.reason).")
        } catch {}
        Thread.sleep(nanoseconds: AvahiConnection.retryInterval.nanoseconds)
      }
    }
  }

  /// Returns only by throwing.
  private func publish(on connection: AvahiConnection, onEstablished: (String) -> Void)
    throws(Failure)
  {
    guard let group = avahi_entry_group_new(connection.client, nil, nil) else {
      throw connection.lastFailure
    }
    let host = String(decoding: Process.hostName.utf8.prefix(Self.maxHostBytes), as: UTF8.self)
    var name = "Tutti on \(host)"
    var wasEstablished = false
    while true {
      let state = AvahiEntryGroupState(
        UInt32(truncatingIfNeeded: avahi_entry_group_get_state(group)))
      if state == AVAHI_ENTRY_GROUP_FAILURE { throw connection.lastFailure }
      if state == AVAHI_ENTRY_GROUP_COLLISION { name = Self.alternative(to: name) }
      // The records name the host, so they are made again when its name changes.
      if state == AVAHI_ENTRY_GROUP_COLLISION || !connection.isReady {
        if avahi_entry_group_is_empty(group) == 0 { avahi_entry_group_reset(group) }
      }
      if connection.isReady, avahi_entry_group_is_empty(group) == 1 {
        try add(to: group, as: &name)
      }
      let isEstablished = state == AVAHI_ENTRY_GROUP_ESTABLISHED
      if isEstablished, !wasEstablished, let host = connection.hostName { onEstablished(host) }
      wasEstablished = isEstablished
      try connection.waitForChange()
    }
  }

  /// Changes `name` if another server on this machine has it.
  private func add(to group: OpaquePointer, as name: inout String) throws(Failure) {
    for service in services {
      let text = service.text.flatMap { avahi_string_list_add(nil, $0) }
      defer { avahi_string_list_free(text) }
      let code = avahi_entry_group_add_service_strlst(
        group, interface, family, AvahiPublishFlags(0), name, service.type, nil, nil,
        UInt16(clamping: service.port), text)
      if code == AVAHI_ERR_COLLISION {
        name = Self.alternative(to: name)
        avahi_entry_group_reset(group)
        return try add(to: group, as: &name)
      }
      guard code == AVAHI_OK else { throw AvahiConnection.failure(code) }
    }
    let code = avahi_entry_group_commit(group)
    guard code == AVAHI_OK else { throw AvahiConnection.failure(code) }
  }

  private static func alternative(to name: String) -> String {
    guard let other = avahi_alternative_service_name(name) else { return name + "+" }
    defer { avahi_free(other) }
    return String(cString: other)
  }
}
