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
  /// Escaped. It is empty, or has a slash at its start and none at its end.
  package var path: String

  package var url: String { origin + path }

  package var origin: String {
    Self.origin(isSecure: isSecure, host: host) + (port == (isSecure ? 443 : 80) ? "" : ":\(port)")
  }

  /// Without a port.
  package static func origin(isSecure: Bool, host: String) -> String {
    (isSecure ? "https://" : "http://") + (host.contains(":") ? "[\(host)]" : host)
  }

  /// Ignores a query and a fragment. Nil for another scheme, and for a user name.
  package init?(_ text: String) {
    let (scheme, rest) = Array(text.utf8)[...].cut(at: "#").head.cut(at: "?").head.cut(at: ":")
    let schemeName = String(decoding: scheme, as: UTF8.self).lowercased()
    guard ["http", "https"].contains(schemeName), let rest, rest.starts(with: "//".utf8) else {
      return nil
    }
    isSecure = schemeName == "https"

    let (authority, folders) = rest.dropFirst(2).cut(at: "/")
    guard let (host, portText) = Self.split(authority) else { return nil }
    self.host = String(decoding: host, as: UTF8.self)
    if let portText {
      guard portText.allSatisfy(\.isDigit),
        let port = UInt16(String(decoding: portText, as: UTF8.self)), port > 0
      else { return nil }
      self.port = port
    } else {
      port = isSecure ? 443 : 80
    }

    let parts = (folders ?? []).split(separator: UInt8(ascii: "/"))
    path = parts.map { "/" + $0.percentEscaped(sparing: "%-._~!$&'()*+,;=:@") }.joined()
    guard path.utf8.count <= Self.maxPath else { return nil }
  }

  private static func split(_ authority: ArraySlice<UInt8>)
    -> (host: ArraySlice<UInt8>, port: ArraySlice<UInt8>?)?
  {
    guard authority.first == UInt8(ascii: "[") else {
      let (host, port) = authority.cut(at: ":")
      let isName = host.allSatisfy { $0.isAlphanumeric || "-._".utf8.contains($0) }
      return isName && !host.isEmpty ? (host, port) : nil
    }
    let (host, rest) = authority.dropFirst().cut(at: "]")
    guard let (gap, port) = rest?.cut(at: ":"), gap.isEmpty, host.contains(UInt8(ascii: ":")),
      host.allSatisfy("0123456789abcdefABCDEF:.".utf8.contains)
    else { return nil }
    return (host, port)
  }
}
