import CAvahi
import Core
package import Posix

/// Follows the services of one type that devices announce on the local network, over IPv4.
package final class ServiceBrowser {
  /// One announcement. Anyone on the network can make one up.
  package struct Service: Equatable, Sendable {
    package let name: String
    package let address: String
    package let port: Int
    /// The TXT record.
    package let text: [String: String]
  }

  /// A service is announced on each of its networks.
  private struct Key: Hashable {
    let name: String
    let interface: Int32
  }

  private static let maxServices = 256

  private let connection: AvahiConnection
  /// Each reports its service's address again when that changes.
  private var resolvers: [Key: OpaquePointer] = [:]
  private var services: [Key: Service] = [:]

  /// Browses from a thread of its own, which calls `onChange` with all that it has found. With an
  /// `interface`, only that network is searched.
  package static func start(
    type: String, interface: String?, onChange: @escaping @Sendable ([Service]) -> Void
  ) throws(Failure) {
    let index = interface.map { Int32(if_nametoindex($0)) } ?? Int32(AVAHI_IF_UNSPEC)
    try Thread.start {
      while true {
        try? ServiceBrowser(AvahiConnection()).browse(type, on: index, onChange: onChange)
        Thread.sleep(nanoseconds: AvahiConnection.retryInterval.nanoseconds)
      }
    }
  }

  private init(_ connection: AvahiConnection) {
    self.connection = connection
  }

  /// Returns only by throwing.
  private func browse(_ type: String, on interface: Int32, onChange: ([Service]) -> Void)
    throws(Failure)
  {
    let callback: AvahiServiceBrowserCallback = {
      _, interface, _, event, name, type, domain, _, context in
      guard let context, let name else { return }
      let browser = Unmanaged<ServiceBrowser>.fromOpaque(context).takeUnretainedValue()
      let key = Key(name: String(cString: name), interface: interface)
      if event == AVAHI_BROWSER_NEW { browser.resolve(key, type: type, domain: domain) }
      if event == AVAHI_BROWSER_REMOVE { browser.forget(key) }
    }
    let browser = avahi_service_browser_new(
      connection.client, interface, Int32(AVAHI_PROTO_INET), type, nil, AvahiLookupFlags(0),
      callback,
      Unmanaged.passUnretained(self).toOpaque())
    guard browser != nil else { throw connection.lastFailure }
    defer { onChange([]) }
    while true {
      let old = services
      try connection.waitForChange()
      if services != old {
        onChange(services.values.sorted { ($0.name, $0.address) < ($1.name, $1.address) })
      }
    }
  }

  private func resolve(_ key: Key, type: UnsafePointer<CChar>?, domain: UnsafePointer<CChar>?) {
    guard resolvers[key] == nil, resolvers.count < Self.maxServices else { return }
    let callback: AvahiServiceResolverCallback = {
      _, interface, _, event, name, _, _, _, address, port, text, _, context in
      guard event == AVAHI_RESOLVER_FOUND, let context, let name else { return }
      let browser = Unmanaged<ServiceBrowser>.fromOpaque(context).takeUnretainedValue()
      let service = Service(
        name: String(cString: name), address: ServiceBrowser.text(of: address), port: Int(port),
        text: ServiceBrowser.entries(of: text))
      browser.services[Key(name: service.name, interface: interface)] = service
    }
    let family = Int32(AVAHI_PROTO_INET)
    resolvers[key] = avahi_service_resolver_new(
      connection.client, key.interface, family, key.name, type, domain, family, AvahiLookupFlags(0),
      callback, Unmanaged.passUnretained(self).toOpaque())
  }

  private func forget(_ key: Key) {
    if let resolver = resolvers.removeValue(forKey: key) { avahi_service_resolver_free(resolver) }
    services[key] = nil
  }

  private static func text(of address: UnsafePointer<AvahiAddress>?) -> String {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(AVAHI_ADDRESS_STR_MAX)) {
      avahi_address_snprint($0.baseAddress, $0.count, address).map { String(cString: $0) } ?? ""
    }
  }

  private static func entries(of first: UnsafeMutablePointer<AvahiStringList>?) -> [String: String]
  {
    guard let first else { return [:] }
    var entries: [String: String] = [:]
    for item in sequence(first: first, next: { avahi_string_list_get_next($0) }) {
      let bytes = UnsafeBufferPointer(
        start: avahi_string_list_get_text(item), count: avahi_string_list_get_size(item))
      let parts = String(decoding: bytes, as: UTF8.self).split(separator: "=", maxSplits: 1)
      if parts.count == 2 { entries[parts[0].lowercased()] = String(parts[1]) }
    }
    return entries
  }
}
