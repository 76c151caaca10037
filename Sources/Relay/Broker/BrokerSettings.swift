import Core
package import Posix

/// How to reach NATS.
package struct BrokerSettings: Equatable, Sendable {
  /// The nodes of one cluster. With none, there are no relays.
  package var addresses: [BrokerAddress] = []
  /// One `tls://` among the addresses counts for them all.
  package var requiresTLS = false
  package var credentials: Path?
  package var authority: Path?
  package var certificate: Path?
  package var key: Path?

  package init() {}

  package var needsTLS: Bool { requiresTLS || authority != nil || certificate != nil }

  /// For messages, with no password.
  package var text: String { addresses.map(\.text).joined(separator: ", ") }

  package func checkFiles() throws(Failure) {
    for file in [credentials, authority, certificate, key].compactMap(\.self) {
      _ = try Failure.explaining("cannot read \(file.text.quoted)") { () throws(Failure) in
        try File(file)
      }
    }
  }
}

/// A node's URL, such as `nats://user:password@host:4222`.
package struct BrokerAddress: Equatable, Sendable {
  package let host: String
  /// The host and any port.
  package let text: String
  package let isSecure: Bool
  /// This may hold a password, and so must not be shown.
  let url: String

  /// Splits a URL as libnats does, which decodes no escapes in a password.
  package init?(_ url: String) {
    let divider = url.firstRange(of: "://")
    let scheme = divider.map { url[..<$0.lowerBound] } ?? "nats"
    let rest = url[(divider?.upperBound ?? url.startIndex)...]
    var place = rest.lastIndex(of: "@").map { rest[$0...].dropFirst() } ?? rest
    if place.hasSuffix("/") { place.removeLast() }
    let colon = place.hasSuffix("]") ? nil : place.lastIndex(of: ":")
    let host = place[..<(colon ?? place.endIndex)]
    let hasGoodPort = colon.map { UInt16(place[$0...].dropFirst()) != nil } ?? true
    guard ["nats", "tls"].contains(scheme), hasGoodPort, !host.isEmpty,
      host.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || ".-_:[]".contains($0)) })
    else { return nil }
    self.url = "\(scheme)://\(rest[..<place.endIndex])"
    self.host = host.filter { $0 != "[" && $0 != "]" }
    text = String(place)
    isSecure = scheme == "tls"
  }
}
