/// Counts the bytes of an upload or a DJ's stream that the server has taken. The relay's `ForwardedBody`
/// sends more only as it is given credit for those.
struct BodyCredit {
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
