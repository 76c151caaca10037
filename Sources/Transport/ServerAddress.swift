import Addresses
import Core

/// Where a server's root is: `http(s)://host[:port][/sub/path]`.
package struct ServerAddress: Equatable, Sendable {
  package static let usualPort = 8440
  /// libwebsockets has 2 KiB for a request's first line.
  private static let maxPath = 1500

  package let isSecure: Bool
  /// Without an IPv6 address's brackets.
  package let host: String
  package let port: UInt16
  /// Percent-encoded. It is empty, or has a slash at its start and none at its end.
  package var path: String

  package var url: String { origin + path }

  package var origin: String {
    Self.origin(isSecure: isSecure, host: host) + (port == (isSecure ? 443 : 80) ? "" : ":\(port)")
  }

  /// Without a port.
  package static func origin(isSecure: Bool, host: String) -> String {
    (isSecure ? "https://" : "http://") + (host.contains(":") ? "[\(host)]" : host)
  }

  /// Ignores a query and a fragment. Nil for another scheme, a user name or an IPv6 zone.
  package init?(_ text: String) {
    guard let url = HTTPURL(text.utf8), url.port > 0,
      url.host.utf8.allSatisfy({ $0.isAlphanumeric || "-._[:]".utf8.contains($0) }),
      // A user name would stand before the host, and a zone inside its brackets.
      url.credentials == nil, url.text.hasPrefix("\(url.scheme)://\(url.host)")
    else { return nil }
    isSecure = url.scheme == "https"
    host = url.host.filter { $0 != "[" && $0 != "]" }
    port = url.port
    let segments = url.path.utf8.split(separator: UInt8(ascii: "/"))
    path = segments.map { "/" + PercentCoding.encode($0, keeping: "%!$&'()*+,;=:@".utf8.contains) }
      .joined()
    guard path.utf8.count <= Self.maxPath else { return nil }
  }
}
