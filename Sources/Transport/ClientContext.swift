import CWebSockets
import Core
import Posix

/// Sets libwebsockets up for outgoing connections, on its own poll loop rather than on libuv.
final class ClientContext {
  /// libwebsockets hands a timer's callback only the entry, so the context lies right behind it.
  private typealias Alarm = (entry: lws_sorted_usec_list_t, context: OpaquePointer)

  let handle: OpaquePointer
  private let alarm: UnsafeMutablePointer<Alarm>
  /// What libwebsockets keeps pointers to.
  private let settings: [UnsafeMutableRawPointer]
  /// The callback uses it, even while the context is being destroyed.
  private let traffic: ClientTraffic

  init(authorities: Path?, traffic: ClientTraffic) throws(Failure) {
    var settings: [UnsafeMutableRawPointer] = []
    func keep<Element>(_ elements: [Element]) -> UnsafePointer<Element> {
      let pointer = UnsafeMutablePointer<Element>.allocate(capacity: elements.count)
      pointer.initialize(from: elements, count: elements.count)
      settings.append(pointer)
      return UnsafePointer(pointer)
    }

    lws_set_log_level(0, nil)
    var handler = lws_protocols()
    handler.name = keep(Array("tutti".utf8CString))
    handler.callback = dispatchClientCallback

    var info = lws_context_creation_info()
    info.options = tutti_lws_option_tls
    info.protocols = keep([handler, lws_protocols()])
    info.port = CONTEXT_PORT_NO_LISTEN
    // Otherwise its tables are as large as the limit on open files, which can be a billion.
    info.fd_limit_per_thread = 16
    // The library sends no pings: the caller knows how long a silence is too long.
    info.retry_and_idle_policy = keep([lws_retry_bo_t()])
    // Otherwise it obeys `http_proxy`, but not `no_proxy`.
    info.http_proxy_address = keep([0])
    // Given no file, version 4.1 trusts whatever lies in "../share", besides the system's store.
    info.client_ssl_ca_filepath = keep((authorities ?? Path("/dev/null")).terminated)
    if authorities != nil { info.options |= UInt64(LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS) }

    guard let handle = lws_create_context(&info) else {
      for pointer in settings { pointer.deallocate() }
      throw Failure("libwebsockets cannot start")
    }
    self.handle = handle
    self.settings = settings
    self.traffic = traffic
    alarm = .allocate(capacity: 1)
    alarm.initialize(to: (lws_sorted_usec_list_t(), handle))
  }

  deinit {
    lws_context_destroy(handle)
    alarm.deallocate()
    for pointer in settings { pointer.deallocate() }
  }

  /// Runs callbacks, and returns when something has happened or `timeout` has passed.
  func service(timeout: TimeSpan) {
    // `lws_service` ignores its time-out. It also sleeps after running timers, unless it is woken.
    let entry = UnsafeMutableRawPointer(alarm).assumingMemoryBound(to: lws_sorted_usec_list_t.self)
    let wake: sul_cb_t = { entry in
      let alarm = UnsafeMutableRawPointer(entry)?.assumingMemoryBound(to: Alarm.self)
      if let alarm { lws_cancel_service(alarm.pointee.context) }
    }
    lws_sul_schedule(handle, 0, entry, wake, max(timeout.nanoseconds / 1000, 1))
    lws_service(handle, 0)
    lws_sul_cancel(entry)
  }
}
