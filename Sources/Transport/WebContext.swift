import CWebSockets
import Crypto
import Glibc
import Posix
import Runtime

/// Sets libwebsockets up on our loop, with no listening socket of its own. The library keeps
/// pointers to what it is given, and lasts as long as the process, so none of that is freed.
@MainActor
struct WebContext {
  static let maxWaitSeconds = 120

  /// OpenSSL's context, which libwebsockets shows only in a callback while it starts.
  static var tlsContext: OpaquePointer?

  private let context: OpaquePointer
  private let host: OpaquePointer

  init(identity: TLSIdentity?, handshakeSeconds: Int) throws(Failure) {
    lws_set_log_level(0, nil)
    var handler = lws_protocols()
    handler.name = UnsafePointer(strdup("tutti"))
    handler.callback = dispatchCallback
    // Each socket gets a buffer of this size, and clients' messages are small.
    handler.rx_buffer_size = 512
    // Otherwise a large message goes out in pieces of `rx_buffer_size`.
    handler.tx_packet_size = 128 * 1024

    var info = lws_context_creation_info()
    info.options =
      tutti_lws_option_libuv | tutti_lws_option_explicit_vhosts | tutti_lws_option_raw_fallback
    info.foreign_loops = Self.keep([EventLoop.pointer])
    info.protocols = UnsafePointer(Self.keep([handler, lws_protocols()]))
    info.port = CONTEXT_PORT_NO_LISTEN_SERVER
    info.max_http_header_data = 16 * 1024
    // These are long, so that Tutti's own deadlines come first. The library cuts off any request
    // 6 minutes after `timeout_secs_ah_idle`, even an upload that is still flowing.
    info.timeout_secs = UInt32(clamping: handshakeSeconds + Self.maxWaitSeconds)
    info.timeout_secs_ah_idle = 86_400
    info.keepalive_timeout = Int32(clamping: handshakeSeconds)
    // The library sends no pings: it keeps their timers in one sorted list, which a crowd makes slow.
    info.retry_and_idle_policy = UnsafePointer(Self.keep([lws_retry_bo_t()]))
    // Otherwise a socket to a speaker would go through `http_proxy`.
    info.http_proxy_address = UnsafePointer(Self.keep([0]))
    if let certificate = identity?.credentials.files {
      info.options |= tutti_lws_option_tls
      info.ssl_cert_filepath = UnsafePointer(Self.keep(certificate.chain.terminated))
      info.ssl_private_key_filepath = UnsafePointer(Self.keep(certificate.key.terminated))
      info.alpn = UnsafePointer(strdup("http/1.1"))
    }
    guard let context = lws_create_context(&info) else {
      throw Failure("libwebsockets cannot start: is libwebsockets-evlib-uv installed?")
    }
    guard let host = lws_create_vhost(context, &info) else {
      throw Failure("libwebsockets refused its settings")
    }
    if let identity {
      guard let context = Self.tlsContext else { throw Failure("libwebsockets started no TLS") }
      identity.install(context)
    }
    self.context = context
    self.host = host
  }

  /// Takes over `descriptor`, and closes it on failure.
  func adopt(_ descriptor: Int32, isSecure: Bool, isRaw: Bool) -> Link? {
    let plain = LWS_ADOPT_SOCKET.rawValue | (isRaw ? 0 : LWS_ADOPT_HTTP.rawValue)
    let kind = lws_adoption_type(plain | (isSecure ? LWS_ADOPT_ALLOW_SSL.rawValue : 0))
    return lws_adopt_descriptor_vhost(host, kind, .init(sockfd: descriptor), nil, nil).map(
      Link.init)
  }

  /// Starts to open a WebSocket, which follows no redirect. Nil if that fails at once.
  func connect(to target: DialTarget) -> Link? {
    // libwebsockets copies these before it returns.
    let texts = [target.address, "\(target.address):\(target.port)", target.path].map {
      (text: String) in strdup(text)
    }
    defer { for text in texts { free(text) } }
    var info = lws_client_connect_info()
    info.context = context
    info.vhost = host
    info.address = UnsafePointer(texts[0])
    info.host = UnsafePointer(texts[1])
    info.path = UnsafePointer(texts[2])
    info.port = Int32(clamping: target.port)
    info.ssl_connection = Int32(LCCSCF_HTTP_NO_FOLLOW_REDIRECT.rawValue)
    return lws_client_connect_via_info(&info).map(Link.init)
  }

  private static func keep<Element>(_ elements: [Element]) -> UnsafeMutablePointer<Element> {
    let pointer = UnsafeMutablePointer<Element>.allocate(capacity: elements.count)
    pointer.initialize(from: elements, count: elements.count)
    return pointer
  }
}
