/// Flow control for an upload or a DJ's stream, at the relay. The guest is not read while the server
/// has yet to take too much of what it has sent.
struct SendingCredit {
  private var left = 512 * 1024

  var isAvailable: Bool { left > 0 }

  mutating func spend(_ count: Int) { left -= count }
  mutating func add(_ count: Int) { left += min(count, 1 << 30) }
}

/// The server's side of `SendingCredit`.
struct ReceivingCredit {
  private static let minGrant = 128 * 1024

  /// False while whatever takes the bytes is behind.
  var isReading = true
  private var taken = 0

  /// Notes bytes that have come, and returns the credit to send now, if any.
  mutating func grant(after count: Int = 0) -> ServerEvent? {
    taken += count
    guard isReading, taken >= Self.minGrant else { return nil }
    return .credit(exchange(&taken, with: 0))
  }
}
