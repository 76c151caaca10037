import CWebSockets
package import Core
import Glibc
package import Posix

/// One outgoing WebSocket for text, for a program that has nothing else to wait for. It verifies
/// certificates, follows no redirect, and answers pings while `receive` runs.
package final class WebSocketClient {
  /// libwebsockets cuts off a longer Host header.
  private static let maxAuthority = 118

  private let context: ClientContext
  private let traffic: ClientTraffic

  /// Starts to connect. `host` is a name or an address, without brackets. `authorities` is a PEM
  /// file to trust instead of the system's.
  package init(
    host: String, port: UInt16, path: String, isSecure: Bool, authorities: Path?, messageLimit: Int
  ) throws(Failure) {
    let isIPv6 = host.contains(":")
    // libwebsockets would check the certificate against the text before the first colon.
    guard !(isSecure && isIPv6) else {
      throw Failure("a secure socket needs a host name, not an IPv6 address")
    }
    let isUsualPort = port == (isSecure ? 443 : 80)
    let authority = (isIPv6 ? "[\(host)]" : host) + (isUsualPort ? "" : ":\(port)")
    guard authority.utf8.count <= Self.maxAuthority else {
      throw Failure("the host name is too long")
    }

    traffic = ClientTraffic(messageLimit: messageLimit)
    context = try ClientContext(authorities: authorities, traffic: traffic)

    var info = lws_client_connect_info()
    info.context = context.handle
    info.port = Int32(port)
    info.ssl_connection = Int32(
      LCCSCF_HTTP_NO_FOLLOW_REDIRECT.rawValue | (isSecure ? LCCSCF_USE_SSL.rawValue : 0))
    info.userdata = Unmanaged.passUnretained(traffic).toOpaque()
    // libwebsockets copies these before it returns.
    let texts = [host, authority, path, "http/1.1"].map { (text: String) in strdup(text) }
    defer { for text in texts { free(text) } }
    info.address = UnsafePointer(texts[0])
    info.host = UnsafePointer(texts[1])
    info.path = UnsafePointer(texts[2])
    info.alpn = UnsafePointer(texts[3])
    guard lws_client_connect_via_info(&info) != nil else { throw Failure("cannot connect") }
  }

  /// Goes out during a later `receive`, once the socket is open.
  package func send(_ text: [UInt8]) { traffic.send(text) }

  /// The messages that have come: perhaps none, after at most `patience`. It throws once the
  /// connection has ended and all that came before has been returned.
  package func receive(patience: TimeSpan) throws(Failure) -> [[UInt8]] {
    if traffic.ending == nil { context.service(timeout: patience) }
    let messages = exchange(&traffic.received, with: [])
    if messages.isEmpty, let ending = traffic.ending { throw ending }
    return messages
  }
}
