import Core

/// Reads lengths and chapter starts: 3723, 62:03, 1:02:03.5, "1 hr 2 min" or PT1H2M3S.
enum FeedTime {
  /// In seconds. More than 1,000 hours is a mistake, such as a size in bytes.
  private static let maxSeconds = 3_600_000.0

  static func time(from text: Bytes) -> MediaTime? {
    let text = text.trimmed
    guard text.count <= 60, !text.begins(with: "-") else { return nil }
    return (clockSeconds(text) ?? unitSeconds(text)).flatMap(time(seconds:))
  }

  static func time(seconds: Double) -> MediaTime? {
    (0...maxSeconds).contains(seconds) ? MediaTime(seconds: seconds) : nil
  }

  private static func clockSeconds(_ text: Bytes) -> Double? {
    let clock = text.index(of: ":") == nil ? text : text.prefix { !$0.isLetter }
    let parts = clock.split { $0 == ":" }
    let values = parts.compactMap { decimal($0.trimmed) }
    guard (1...4).contains(parts.count), values.count == parts.count else { return nil }
    // A fourth part counts frames.
    return values.prefix(3).reduce(0) { $0 * 60 + $1 }
  }

  private static func unitSeconds(_ text: Bytes) -> Double? {
    var rest = text.drop { !$0.isDigit }
    var total: Double?
    while !rest.isEmpty {
      let digits = rest.prefix { $0.isDigit || $0.isAny(of: ".,") }
      rest = rest[digits.endIndex...].drop(while: \.isSpace)
      guard let value = decimal(digits), let unit = rest.first?.lowercased, unit.isAny(of: "hms")
      else { return nil }
      total = (total ?? 0) + value * (unit == "h" ? 3600 : unit == "m" ? 60 : 1)
      rest = rest.drop { !$0.isDigit }
    }
    return total
  }

  private static func decimal(_ text: Bytes) -> Double? {
    guard text.allSatisfy({ $0.isDigit || $0.isAny(of: ".,") }) else { return nil }
    return Double(text.map { $0 == "," ? UInt8(ascii: ".") : $0 }[...].string)
  }
}
