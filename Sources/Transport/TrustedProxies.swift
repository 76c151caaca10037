package import Addresses

/// The addresses whose `X-Forwarded-` headers are believed.
package struct TrustedProxies: Equatable, Sendable {
  package var ranges: [AddressRange] = []

  package init() {}

  func include(_ address: String) -> Bool { ranges.contains { $0.contains(address) } }

  /// Makes `request` read as its client sent it.
  func unwrap(_ request: inout HTTPRequest) {
    guard include(request.peer) else { return }
    // Each proxy appends whom it heard from, so all left of the first stranger may be made up.
    for hop in request.entries(of: .forwardedFor).reversed() {
      guard include(request.peer), let address = Self.address(in: hop) else { break }
      request.peer = address
    }
    if let scheme = request.entries(of: .forwardedProto).first {
      request.isSecure = ["https", "wss"].contains(scheme.lowercased())
    }
    if let host = request.entries(of: .forwardedHost).first {
      request.headers[.host] = String(host)
    }
    let folders = request.entries(of: .forwardedPrefix).first?.split(separator: "/") ?? []
    request.prefix = folders.map { "/" + $0 }.joined()
  }

  /// Some proxies add the client's port.
  private static func address(in hop: Substring) -> String? {
    let host =
      if hop.hasPrefix("[") {
        hop.dropFirst().prefix { $0 != "]" }
      } else if hop.count(where: { $0 == ":" }) == 1 { hop.prefix { $0 != ":" } } else { hop }
    return SocketAddress.normalised(String(host))
  }
}

extension HTTPRequest {
  fileprivate func entries(of header: Header) -> [Substring] {
    headers[header]?.split { $0 == "," || $0.isWhitespace } ?? []
  }
}
