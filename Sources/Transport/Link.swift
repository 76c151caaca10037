import CReadHook
import CWebSockets
import Core
import Glibc

/// One libwebsockets connection (a "wsi"), valid until its destroy callback.
@MainActor
struct Link {
  /// Shared by all writes, as libwebsockets copies what the kernel does not take.
  private static var scratch: [UInt8] = []

  private static let tlsRecordBytes = 16_384
  /// Linux's POLLRDHUP, which Glibc does not export.
  private static let peerHangUp: Int16 = 0x2000

  let handle: OpaquePointer

  /// Part of an earlier write is still waiting for the kernel.
  var isBackedUp: Bool { lws_partial_buffered(handle) != 0 }

  /// How long the bytes that were just read had waited in the kernel, or zero if that is not known.
  var inputAge: TimeSpan { TimeSpan(nanoseconds: tutti_input_age(lws_get_socket_fd(handle))) }

  /// The peer has closed its end. libwebsockets does not notice that while reading is held back.
  var hasPeerClosed: Bool {
    var query = pollfd(fd: lws_get_socket_fd(handle), events: Self.peerHangUp, revents: 0)
    return poll(&query, 1, 0) > 0
  }

  /// Sends what `fill` appends, as the kind it returns. Returns false if the connection is broken.
  func write(_ fill: (inout [UInt8]) -> lws_write_protocol?) -> Bool {
    var buffer = exchange(&Self.scratch, with: [])
    defer { Self.scratch = buffer }
    buffer.removeAll(keepingCapacity: true)
    // libwebsockets puts the frame's header in front of the payload.
    buffer += repeatElement(0, count: tutti_lws_pre)
    guard let kind = fill(&buffer) else { return true }
    Traffic.bytesSent += buffer.count - tutti_lws_pre
    // OpenSSL writes each record by itself, and a packet costs more than its bytes do.
    let corks = buffer.count > Self.tlsRecordBytes && lws_is_ssl(handle) != 0
    if corks { setCork(1) }
    defer { if corks { setCork(0) } }
    return buffer.withUnsafeMutableBufferPointer {
      lws_write(handle, $0.baseAddress?.advanced(by: tutti_lws_pre), $0.count - tutti_lws_pre, kind)
        >= 0
    }
  }

  func askToWrite() { lws_callback_on_writable(handle) }

  /// Not for use inside one of this connection's own callbacks.
  func drop() { lws_set_timeout(handle, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC) }

  /// Closes on a peer that may never read again. `drop` alone would wait for it to read.
  func abort() {
    if isBackedUp { resetOnClose() }
    drop()
  }

  /// Without this, the kernel goes on trying to deliver what it holds after the close.
  func resetOnClose() {
    var reset = linger(l_onoff: 1, l_linger: 0)
    let descriptor = lws_get_socket_fd(handle)
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &reset, socklen_t(MemoryLayout<linger>.size))
    shutdown(descriptor, Int32(SHUT_RDWR))
  }

  /// Sends without the library's buffer. Returns how many bytes were taken, or nil if the
  /// connection is broken. OpenSSL must be offered the same bytes again after it has taken none.
  func sendDirectly(_ bytes: ArraySlice<UInt8>) -> Int? {
    bytes.withUnsafeBytes { buffer in
      guard let tls = lws_get_ssl(handle) else {
        let count = send(
          lws_get_socket_fd(handle), buffer.baseAddress, buffer.count, Int32(MSG_NOSIGNAL))
        if count >= 0 { return count }
        return errno == EAGAIN ? 0 : nil
      }
      ERR_clear_error()
      let count = SSL_write(tls, buffer.baseAddress, Int32(clamping: buffer.count))
      if count > 0 { return Int(count) }
      return SSL_get_error(tls, count) == SSL_ERROR_WANT_WRITE ? 0 : nil
    }
  }

  /// libwebsockets takes an escaped line break for the end of the request line, and drops the rest.
  var hasWholeRequestLine: Bool { value(of: WSI_TOKEN_HTTP) != nil }

  /// The request whose headers have just arrived.
  func readRequest(from peer: String) -> HTTPRequest {
    let methods = [
      ("GET", WSI_TOKEN_GET_URI), ("POST", WSI_TOKEN_POST_URI), ("HEAD", WSI_TOKEN_HEAD_URI),
      ("PUT", WSI_TOKEN_PUT_URI), ("PATCH", WSI_TOKEN_PATCH_URI), ("DELETE", WSI_TOKEN_DELETE_URI),
      ("OPTIONS", WSI_TOKEN_OPTIONS_URI),
    ]
    var request = HTTPRequest()
    request.peer = peer
    request.isSecure = lws_is_ssl(handle) != 0
    for (method, token) in methods {
      guard let path = value(of: token) else { continue }
      request.method = method
      request.path = path
    }
    for header in HTTPRequest.Header.allCases { request.headers[header] = value(of: header) }
    let argumentBytes = lws_hdr_total_length(handle, WSI_TOKEN_HTTP_URI_ARGS)
    var index: Int32 = 0
    while let argument = text(
      upTo: argumentBytes, { lws_hdr_copy_fragment(handle, $0, $1, WSI_TOKEN_HTTP_URI_ARGS, index) }
    ) {
      let name = argument.prefix { $0 != "=" }
      request.query[String(name)] = String(argument[name.endIndex...].dropFirst())
      index += 1
    }
    return request
  }

  /// While this is 1, the kernel sends only full packets.
  private func setCork(_ value: Int32) {
    TCPListener.set(TCP_CORK, level: Int32(IPPROTO_TCP), to: value, on: lws_get_socket_fd(handle))
  }

  private func value(of header: HTTPRequest.Header) -> String? {
    switch header {
    case .acceptEncoding: value(of: WSI_TOKEN_HTTP_ACCEPT_ENCODING)
    case .authorization: value(of: WSI_TOKEN_HTTP_AUTHORIZATION)
    case .contentLength: value(of: WSI_TOKEN_HTTP_CONTENT_LENGTH)
    case .expect: value(of: WSI_TOKEN_HTTP_EXPECT)
    case .host: value(of: WSI_TOKEN_HOST)
    case .ifNoneMatch: value(of: WSI_TOKEN_HTTP_IF_NONE_MATCH)
    case .origin: value(of: WSI_TOKEN_ORIGIN)
    case .transferEncoding: value(of: WSI_TOKEN_HTTP_TRANSFER_ENCODING)
    case .forwardedFor: value(of: WSI_TOKEN_X_FORWARDED_FOR)
    case .icyMetadata, .forwardedHost, .forwardedPrefix, .forwardedProto:
      value(named: header.rawValue + ":")
    }
  }

  /// For a header that libwebsockets has no token for.
  private func value(named name: String) -> String? {
    let length = Int32(name.utf8.count)
    return text(upTo: lws_hdr_custom_length(handle, name, length)) {
      lws_hdr_custom_copy(handle, $0, $1, name, length)
    }
  }

  private func value(of token: lws_token_indexes) -> String? {
    text(upTo: lws_hdr_total_length(handle, token)) { lws_hdr_copy(handle, $0, $1, token) }
  }

  private func text(upTo length: Int32, _ copy: (UnsafeMutablePointer<CChar>, Int32) -> Int32)
    -> String?
  {
    guard length > 0 else { return nil }
    var buffer = [CChar](repeating: 0, count: Int(length) + 2)
    let count = copy(&buffer, length + 2)
    guard count >= 0 else { return nil }
    let bytes = buffer.prefix(Int(count)).map(UInt8.init(truncatingIfNeeded:))
    return String(
      decoding: bytes.map { $0 == RequestFilter.semicolon ? UInt8(ascii: ";") : $0 }, as: UTF8.self)
  }
}
