package import Core

/// Reads the arguments of MPD commands, each with its range checked.
package enum MPDArgument {
  package static func whole(_ text: String, in range: ClosedRange<Int> = 0...Int(UInt32.max))
    throws(Refusal) -> Int
  {
    guard let number = Int(text), range.contains(number) else {
      throw Refusal(
        .invalidField,
        "\(text.quoted) is no whole number from \(range.lowerBound) to \(range.upperBound).")
    }
    return number
  }

  package static func flag(_ text: String) throws(Refusal) -> Bool {
    try whole(text, in: 0...1) == 1
  }

  package static func seconds(_ text: String) throws(Refusal) -> MediaTime {
    guard let number = Double(text), abs(number) <= 1e7, let time = MediaTime(seconds: number)
    else {
      throw Refusal(.invalidField, "\(text.quoted) is no number of seconds.")
    }
    return time
  }

  /// `N`, `START:END` or `START:`. It may reach beyond any list.
  package static func range(_ text: String) throws(Refusal) -> Range<Int> {
    if text == "-1" { return 0..<Int.max }
    let ends = text.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false).map(
      String.init)
    let start = try whole(ends[0])
    guard ends.count == 2 else { return start..<start + 1 }
    return start..<(ends[1].isEmpty ? Int.max : try whole(ends[1], in: start...Int(UInt32.max)))
  }

  /// The places that a range names in a list of `count`. With no `text`, that is all of them.
  package static func places(_ text: String?, among count: Int) throws(Refusal) -> Range<Int> {
    guard let text else { return 0..<count }
    let range = try range(text)
    guard range.lowerBound < count || (range.lowerBound == count && range.count != 1) else {
      throw badIndex
    }
    return range.clamped(to: 0..<count)
  }

  /// Where to insert in a list of `count`. `+N` counts on from after `current`, and `-N` back from it.
  package static func position(_ text: String, among count: Int, current: Int? = nil)
    throws(Refusal) -> Int
  {
    var place = try whole(text, in: -Int(UInt32.max)...Int(UInt32.max))
    if text.hasPrefix("+") || text.hasPrefix("-") {
      guard let current else { throw Refusal(.notPlaying, "No current song") }
      place += current + (text.hasPrefix("+") ? 1 : 0)
    }
    guard (0...count).contains(place) else { throw badIndex }
    return place
  }

  /// Clients look for MPD's own words.
  package static let badIndex = Refusal(.invalidField, "Bad song index")
}

/// The arguments of a search: a filter, and after it any of `sort`, `window`, `position` and `group`.
package struct MPDSearch: Equatable, Sendable {
  private static let maxGroups = 4

  package let filter: MPDFilter
  package private(set) var order: Order?
  package private(set) var window = 0..<Int.max
  package private(set) var position: String?
  /// The outermost first.
  package private(set) var groups: [MPDTag] = []

  /// What to sort by.
  package struct Order: Equatable, Sendable {
    /// Nil for the files' dates.
    package let tag: MPDTag?
    package let isDescending: Bool
  }

  package init(_ arguments: ArraySlice<String>, ignoresCase: Bool) throws(Refusal) {
    var rest = arguments
    options: while rest.count >= 2, let value = rest.last {
      switch rest[rest.endIndex - 2] {
      case "window": window = try MPDArgument.range(value)
      case "position": position = value
      case "group" where groups.count < Self.maxGroups: groups.append(try MPDTag(value))
      case "sort":
        let name = String(value.dropFirst(value.hasPrefix("-") ? 1 : 0))
        let isByDate = ["last-modified", "added"].contains(name.lowercased())
        order = Order(tag: isByDate ? nil : try MPDTag(name), isDescending: name != value)
      default: break options
      }
      rest.removeLast(2)
    }
    try MPDTag.checkDistinct(groups)
    filter = try MPDFilter(rest, ignoresCase: ignoresCase)
  }
}
