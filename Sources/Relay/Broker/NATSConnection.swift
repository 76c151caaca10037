import CNATS
import Core
import Glibc
package import Posix

/// A connection through libnats, which reconnects by itself. Its calls may block.
package final class NATSConnection {
  enum Event: Sendable {
    case message(subject: String, bytes: [UInt8])
    case disconnected
    case reconnected
    /// The library has given up, as it does when a password is refused twice.
    case closed
    case error(String)
  }

  /// Takes events on the library's threads. It must last as long as the process.
  final class Listener: Sendable {
    let receive: @Sendable (Event) -> Void

    init(_ receive: @escaping @Sendable (Event) -> Void) {
      self.receive = receive
    }
  }

  /// A node that has gone silent is left after two pings.
  private static let pingMilliseconds: Int64 = 1000
  private static let reconnectMilliseconds: Int64 = 200
  private static let timeoutMilliseconds: Int64 = 2000

  private var handle: OpaquePointer?
  private let listener: UnsafeMutableRawPointer?
  private var subscriptions: [String: OpaquePointer] = [:]

  package convenience init(_ settings: BrokerSettings) throws(Failure) {
    try self.init(settings, listener: nil)
  }

  init(_ settings: BrokerSettings, listener: Listener?) throws(Failure) {
    self.listener = listener.map { Unmanaged.passUnretained($0).toOpaque() }
    var options: OpaquePointer?
    try Self.check(natsOptions_Create(&options))
    defer { natsOptions_Destroy(options) }
    try Self.setAccess(settings, in: options)
    Self.setTiming(in: options)
    setCallbacks(in: options)
    try Self.check(natsConnection_Connect(&handle, options))
  }

  deinit {
    for subscription in subscriptions.values { natsSubscription_Destroy(subscription) }
    natsConnection_Destroy(handle)
  }

  package var maxMessageBytes: Int { Int(natsConnection_GetMaxPayload(handle)) }

  /// The library would keep a message for after a reconnection, by when it is stale.
  package func publish(_ bytes: [UInt8], to subject: String) {
    guard natsConnection_Status(handle) == NATS_CONN_STATUS_CONNECTED else { return }
    natsConnection_Publish(handle, subject, bytes, Int32(clamping: bytes.count))
  }

  package func subscribe(to subject: String) {
    guard subscriptions[subject] == nil else { return }
    var subscription: OpaquePointer?
    natsConnection_Subscribe(&subscription, handle, subject, deliver, listener)
    subscriptions[subject] = subscription
  }

  func unsubscribe(from subject: String) {
    natsSubscription_Destroy(subscriptions.removeValue(forKey: subject))
  }

  /// Waits until the broker has handled all that was sent. Fails if it has refused any of that.
  package func confirm() throws(Failure) {
    try Self.check(natsConnection_FlushTimeout(handle, Self.timeoutMilliseconds))
    if let reason = lastError(of: handle) { throw Failure(reason) }
  }

  private static func setAccess(_ settings: BrokerSettings, in options: OpaquePointer?)
    throws(Failure)
  {
    var urls = settings.addresses.map { UnsafePointer(strdup($0.url)) }
    defer { for url in urls { free(UnsafeMutablePointer(mutating: url)) } }
    try check(natsOptions_SetServers(options, &urls, Int32(urls.count)))
    natsOptions_SetName(options, "tutti")
    // The library ignores a URL's scheme.
    if settings.needsTLS { try check(natsOptions_SetSecure(options, true)) }
    if let file = settings.authority {
      try check(natsOptions_LoadCATrustedCertificates(options, file.terminated))
    }
    if let chain = settings.certificate, let key = settings.key {
      try check(natsOptions_LoadCertificatesChain(options, chain.terminated, key.terminated))
    }
    if let file = settings.credentials {
      try check(natsOptions_SetUserCredentialsFromFiles(options, file.terminated, nil))
    }
  }

  private static func setTiming(in options: OpaquePointer?) {
    // Otherwise each message waits up to 1 ms for others, which would blur clock probes.
    natsOptions_SetSendAsap(options, true)
    // One thread for all subscriptions keeps messages in order across subjects.
    natsOptions_UseGlobalMessageDelivery(options, true)
    natsOptions_SetMaxReconnect(options, -1)
    natsOptions_SetReconnectWait(options, reconnectMilliseconds)
    natsOptions_SetReconnectJitter(options, reconnectMilliseconds, reconnectMilliseconds)
    natsOptions_SetPingInterval(options, pingMilliseconds)
    natsOptions_SetMaxPingsOut(options, 2)
    natsOptions_SetTimeout(options, timeoutMilliseconds)
    natsOptions_SetWriteDeadline(options, timeoutMilliseconds)
  }

  private func setCallbacks(in options: OpaquePointer?) {
    natsOptions_SetDisconnectedCB(options, { report(.disconnected, to: $1) }, listener)
    natsOptions_SetReconnectedCB(options, { report(.reconnected, to: $1) }, listener)
    natsOptions_SetClosedCB(options, { report(.closed, to: $1) }, listener)
    natsOptions_SetErrorHandler(
      options, { report(.error(lastError(of: $0) ?? describe($2)), to: $3) }, listener)
  }

  private static func check(_ status: natsStatus) throws(Failure) {
    guard status != NATS_OK else { return }
    // The library starts its text with a place in its source, such as "(conn.c:748): ".
    let detail = nats_GetLastError(nil).map { String(cString: $0) } ?? ""
    let reason = detail.firstRange(of: "): ").map { String(detail[$0.upperBound...]) }
    throw Failure(
      status == NATS_NO_SERVER ? "nothing answers there" : reason?.plainLine() ?? describe(status))
  }
}

private func describe(_ status: natsStatus) -> String {
  String(cString: natsStatus_GetText(status))
}

private func lastError(of connection: OpaquePointer?) -> String? {
  var text: UnsafePointer<CChar>?
  let status = natsConnection_GetLastError(connection, &text)
  guard status != NATS_OK else { return nil }
  let reason = text.map { String(cString: $0).plainLine() } ?? ""
  return reason.isEmpty ? describe(status) : reason
}

private func report(_ event: NATSConnection.Event, to listener: UnsafeMutableRawPointer?) {
  guard let listener else { return }
  Unmanaged<NATSConnection.Listener>.fromOpaque(listener).takeUnretainedValue().receive(event)
}

private func deliver(
  _ connection: OpaquePointer?, _ subscription: OpaquePointer?, _ message: OpaquePointer?,
  _ listener: UnsafeMutableRawPointer?
) {
  defer { natsMsg_Destroy(message) }
  let bytes = UnsafeRawBufferPointer(
    start: natsMsg_GetData(message), count: Int(natsMsg_GetDataLength(message)))
  report(
    .message(subject: String(cString: natsMsg_GetSubject(message)), bytes: Array(bytes)),
    to: listener)
}
