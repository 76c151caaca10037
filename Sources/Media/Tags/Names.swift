import Core
import Glibc

/// Splits tags that hold several names.
package enum Names {
  private static let maxNames = 32
  /// No name holds these. A bare slash, an ampersand and a comma are parts of many.
  private static let separators = [";", " / ", "\\\\", " | "]
  private static let guestWords = ["feat.", "feat", "ft.", "ft", "featuring"]
  /// These separate artists only where other tags show how many there are.
  private static let joiningWords = [" & ", " and ", " with ", " vs. ", " x ", "/"]
  /// The one genre of Discogs that has commas.
  private static let genreWithCommas = "folk, world, & country"

  /// The artists in `credits`, with their guests. `count` is how many there are, if that is known.
  static func artists(in credits: [String], count: Int, onlyAtSlashes: Bool = false) -> [String] {
    let plain = split(credits, at: separators).flatMap { credit in
      let (lead, guests) = guestsApart(in: credit)
      return [lead] + guests.flatMap(listed)
    }
    return parting(distinct(plain), into: count, at: onlyAtSlashes ? ["/"] : joiningWords + [", "])
  }

  /// As `artists`, for names such as "Fen, Ada", whose commas separate nothing.
  static func sortNames(in credits: [String], count: Int) -> [String] {
    let plain = split(credits, at: separators).map { guestsApart(in: $0) }.flatMap { [$0] + $1 }
    return parting(distinct(plain), into: count, at: joiningWords)
  }

  /// `names` as they are, unless `words` make exactly `count` of them.
  private static func parting(_ names: [String], into count: Int, at words: [String]) -> [String] {
    let parts = words.reduce(names) { $0.count < count ? split($0, at: [$1]) : $0 }
    return parts.count == count ? parts : names
  }

  /// WMA does not keep the order of a tag's values, but the printed credit shows it.
  static func ordering(_ names: [String], asIn credits: [String]) -> [String] {
    guard names.count > 1, let credit = credits.first else { return names }
    let places = names.compactMap { credit.firstRange(of: $0)?.lowerBound }
    return places.count == names.count ? zip(places, names).sorted { $0.0 < $1.0 }.map(\.1) : names
  }

  /// The guests in a title such as "Song (feat. Name)". Without brackets, "ft" may be a length.
  static func guests(inTitle title: String) -> [String] {
    guestsApart(in: title, isTitle: true).guests.flatMap(listed)
  }

  static func genres(in tags: [String]) -> [String] {
    distinct(
      split(tags, at: separators + ["|"]).flatMap {
        $0.lowercased() == genreWithCommas ? [$0] : split([$0], at: [","])
      })
  }

  /// The MusicBrainz ids in `tags`. Half an id is unique enough, and fits in a string's own storage.
  static func ids(in tags: [String]) -> [String] {
    tags.flatMap { $0.split { !$0.isHexDigit && $0 != "-" } }.filter { $0.count == 36 }
      .map { ($0.prefix(8) + $0.suffix(7)).lowercased() }
  }

  private static func guestsApart(in text: String, isTitle: Bool = false) -> (
    lead: String, guests: [String]
  ) {
    guard text.utf8.contains(where: { $0 | 0x20 == UInt8(ascii: "f") }) else { return (text, []) }
    let words = text.split(separator: " ")
    let marker = words.indices.dropFirst().dropLast().first { index in
      let word = words[index].lowercased()
      let isBracketed = word.first == "(" || word.first == "["
      if isBracketed { return guestWords.contains(String(word.dropFirst())) }
      // "Little Feat Live" has no guest.
      guard isTitle else { return guestWords.contains(word) && words[index] != "Feat" }
      let isLength = words[index - 1].last?.isNumber == true
      return ["feat.", "featuring"].contains(word) || (word == "ft." && !isLength)
    }
    guard let marker else { return (text, []) }
    let rest = words[(marker + 1)...].joined(separator: " ").prefix { !"()[]".contains($0) }
    let guests = split([String(rest).plainLine()], at: separators + [" - "]).prefix(
      isTitle ? 1 : .max)
    return (words[..<marker].joined(separator: " "), Array(guests))
  }

  /// Guests are mostly a list. But one word before an ampersand, as in "Earth, Wind & Fire", or a band
  /// after it, as in "Ada Fen & the Reeds", suggests one name.
  private static func listed(_ guests: String) -> [String] {
    let sides = split([guests], at: [" & "])
    let isBand = split([guests.lowercased()], at: [" & ", ", "]).dropFirst().contains {
      ["the ", "his ", "her "].contains(where: $0.hasPrefix)
    }
    let followsFullName = split(Array(sides.prefix(1)), at: [", "]).last?.contains(" ") == true
    return isBand || (sides.count > 1 && !followsFullName) ? [guests] : split(sides, at: [", "])
  }

  private static func split(_ texts: [String], at separators: [String]) -> [String] {
    let parts = separators.reduce(texts) { parts, separator in
      // Few tags hold any separator, and splitting is far slower than looking.
      guard parts.contains(where: { strstr($0, separator) != nil }) else { return parts }
      return parts.flatMap { Array($0.utf8).split(separator: Array(separator.utf8)) }
        .map { String(decoding: $0, as: UTF8.self).plainLine() }
    }
    return parts.filter { !$0.isEmpty }
  }

  static func distinct(_ names: [String]) -> [String] {
    names.prefix(maxNames).reduce([]) { $1.isEmpty || $0.contains($1) ? $0 : $0 + [$1] }
  }
}
