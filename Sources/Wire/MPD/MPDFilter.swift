package import Core

/// The condition of an MPD search.
package indirect enum MPDFilter: Equatable, Sendable {
  /// The text that a condition looks at.
  package enum Subject: Equatable, Sendable {
    case tag(MPDTag)
    case anyTag
    case file
  }

  /// A comparison, as an expression names it.
  package enum Test: String, Sendable {
    case equals = "eq"
    case contains
    case startsWith = "starts_with"
  }

  /// A search costs this many comparisons for each track at most.
  private static let maxConditions = 32

  case match(Subject, Test, String, ignoresCase: Bool)
  case inFolder(String)
  /// A date in ISO 8601, or in seconds since 1970.
  case modifiedSince(String)
  case not(MPDFilter)
  case all([MPDFilter])

  /// Takes expressions such as `(artist == 'A')`, and the older pairs of a tag and a value. A pair
  /// that ignores case also matches a part of the value.
  package init(_ arguments: ArraySlice<String>, ignoresCase: Bool) throws(Refusal) {
    var parser = Parser(ignoresCase: ignoresCase, conditionsLeft: Self.maxConditions)
    var rest = arguments
    var parts: [MPDFilter] = []
    while let first = rest.popFirst() {
      if first.utf8.first == UInt8(ascii: "(") {
        parts.append(try parser.parse(first))
        continue
      }
      guard let value = rest.popFirst() else {
        throw Refusal(.invalidField, "The value for \(first.quoted) is missing.")
      }
      try parser.count()
      if let plain = Self.plain(first, value) {
        parts.append(plain)
      } else {
        let test: Test = ignoresCase ? .contains : .equals
        parts.append(.match(try Self.subject(first), test, value, ignoresCase: ignoresCase))
      }
    }
    self = .all(parts)
  }

  /// Nil unless `name` is one of the conditions that have no comparison.
  private static func plain(_ name: String, _ value: String) -> MPDFilter? {
    ["base": .inFolder(value), "modified-since": .modifiedSince(value)][name.lowercased()]
  }

  private static func subject(_ name: String) throws(Refusal) -> Subject {
    switch name.lowercased() {
    case "any": .anyTag
    case "file", "filename": .file
    default: .tag(try MPDTag(name))
    }
  }

  /// Reads expressions.
  private struct Parser {
    let ignoresCase: Bool
    var conditionsLeft: Int
    var scanner = MPDScanner([])

    mutating func count() throws(Refusal) {
      conditionsLeft -= 1
      guard conditionsLeft >= 0 else {
        throw Refusal(.invalidField, "A filter may have \(maxConditions) conditions.")
      }
    }

    mutating func parse(_ text: String) throws(Refusal) -> MPDFilter {
      scanner = MPDScanner(Array(text.utf8)[...])
      let filter = try expression()
      guard scanner.peek() == nil else {
        throw Refusal(.invalidField, "Text follows the filter's end.")
      }
      return filter
    }

    private mutating func expression() throws(Refusal) -> MPDFilter {
      try count()
      try expect("(")
      let filter: MPDFilter
      if scanner.skip("!") {
        filter = .not(try expression())
      } else if scanner.peek() == UInt8(ascii: "(") {
        var parts = [try expression()]
        while scanner.skip("AND") { parts.append(try expression()) }
        filter = .all(parts)
      } else {
        filter = try condition()
      }
      try expect(")")
      return filter
    }

    private mutating func condition() throws(Refusal) -> MPDFilter {
      let name = scanner.take { $0.isAlphanumeric || "-_".utf8.contains($0) }
      let written = scanner.take { !$0.isSpace && !"'\"".utf8.contains($0) }
      let value = try scanner.quoted()
      if written.isEmpty, let filter = MPDFilter.plain(name, value) { return filter }
      var word = (["==": "eq", "!=": "!eq"][written] ?? written.lowercased())[...]
      let isNegated = word.hasPrefix("!")
      if isNegated { word.removeFirst() }
      let ownCase = ["_ci": true, "_cs": false][word.suffix(3)]
      if ownCase != nil { word.removeLast(3) }
      guard let test = Test(rawValue: String(word)) else {
        throw Refusal(.invalidField, "Filters here have no comparison \(written.quoted).")
      }
      let match = MPDFilter.match(
        try MPDFilter.subject(name), test, value, ignoresCase: ownCase ?? ignoresCase)
      return isNegated ? .not(match) : match
    }

    private mutating func expect(_ text: String) throws(Refusal) {
      guard scanner.skip(text) else {
        throw Refusal(.invalidField, "The filter lacks a \(text.quoted).")
      }
    }
  }
}
