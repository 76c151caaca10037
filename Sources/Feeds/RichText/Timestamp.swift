import Core

/// Tells a place in the episode, such as 12:34 or 1:02:03, from other numbers with colons.
enum Timestamp {
  private static let clockWords: Set = [
    "am", "pm", "a.m", "p.m", "uhr", "o'clock", "utc", "gmt", "bst", "cet", "cest", "est", "edt",
    "cst", "cdt", "mst", "mdt", "pst", "pdt", "ratio",
  ]
  /// Bytes to look at on either side.
  private static let contextLength = 16

  static func span(at index: Int, in text: Bytes) -> Span? {
    guard text[index...].first?.isDigit == true else { return nil }
    var stamp = text[index...].prefix(contextLength).prefix { $0.isDigit || $0 == ":" }
    if stamp.last == UInt8(ascii: ":") { stamp = stamp.dropLast() }
    let parts = stamp.split(omittingEmptySubsequences: false) { $0 == ":" }
    let values = parts.compactMap(\.number)
    guard (2...3).contains(parts.count), values.count == parts.count, parts[0].count <= 3,
      parts.dropFirst().allSatisfy({ $0.count == 2 }), values.dropFirst().allSatisfy({ $0 < 60 }),
      allowsTimestamp(after: text[..<index].suffix(contextLength)),
      allowsTimestamp(before: text[stamp.endIndex...].prefix(contextLength))
    else { return nil }
    return Span(text: stamp, time: values.reduce(0) { $0 * 60 + $1 })
  }

  private static func allowsTimestamp(after before: Bytes) -> Bool {
    if let last = before.last, last.isAny(of: ":./+"), before.dropLast().last?.isDigit == true {
      return false
    }
    let word = before.reversed().drop { $0 == " " }.prefix { !$0.isSpace }
    let numbers = word.split { $0.isAny(of: "-/.,") }
    let isDate = numbers.count == 3 && numbers.allSatisfy { $0.allSatisfy(\.isDigit) }
    return !isDate && Bytes(word.reversed()).lowercasedString != "ratio"
  }

  private static func allowsTimestamp(before after: Bytes) -> Bool {
    if after.first?.isAlphanumeric == true { return false }
    // In a range such as "9:30-10:30 am", the last word applies to both times.
    let rest = after.drop { $0.isDigit || $0.isAny(of: " -:") }
    let isSetApart = after[..<rest.startIndex].last { $0 != " " }?.isDigit == false
    var word = rest.prefix { $0.isLetter || $0.isAny(of: ".'") }
    if word.last == UInt8(ascii: ".") { word = word.dropLast() }
    // "12:34 Am I wrong?" is a topic.
    return isSetApart || word.string == "Am" || !clockWords.contains(word.lowercasedString)
  }
}
