import Core
import Posix

/// The words that number a disc in a folder's or an album's name, such as "CD2" or "(Disc One)".
struct DiscLabel: Equatable {
  /// These words always mean a disc.
  private static let discWords: Set = [
    "cd", "disc", "disk", "disque", "dysk", "schijf", "skiva", "levy", "sacd", "диск", "ディスク",
  ]
  /// These may also mean separate albums.
  private static let partWords: Set = [
    "part", "pt", "teil", "partie", "parte", "vol", "volume", "lp", "vinyl", "disco", "record",
    "tape",
    "cassette", "dvd", "media", "medium", "act", "side", "d",
  ]
  /// MusicBrainz names media such as "Digital Media" and "12" Vinyl", and taggers name folders so.
  private static let mediumWords: Set = [
    "digital", "enhanced", "hybrid", "7", "10", "12", "7\"", "10\"", "12\"",
  ]
  private static let spelledNumbers = [
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"],
    ["a", "b", "c", "d", "e", "f", "g", "h"],
  ]

  /// What comes before the label, which is usually the album's name.
  let stem: String
  let number: Int
  let isCertain: Bool
  /// Nothing comes before the label, or else punctuation or the label's own spelling sets it off.
  let standsApart: Bool

  init?(in name: String) {
    let words = Self.words(of: name)
    let labels = zip(words, words.dropFirst()).compactMap { word, next -> DiscLabel? in
      let key = word.lowercased()
      let isCertain = Self.discWords.contains(key)
      guard isCertain || Self.partWords.contains(key), let number = Self.number(next) else {
        return nil
      }
      let before = name[..<word.startIndex]
      var stem = before.dropLast(before.reversed().prefix { " ([{-–—_.,:".contains($0) }.count)
      if Self.mediumWords.contains(stem.lowercased()) { stem = "" }
      let isSetOff = stem.isEmpty || before.dropFirst(stem.count) != " " || key == "cd"
      return DiscLabel(
        stem: String(stem), number: number, isCertain: isCertain, standsApart: isSetOff)
    }
    if let label = labels.last(where: \.isCertain) ?? labels.last {
      self = label
    } else if let first = words.first, first.count <= 2, let number = Int(first), number > 0,
      words.count == 1 || Self.discWords.contains(words[words.count - 1].lowercased())
    {
      // "2", "2. CD" and "2nd Disc".
      self.init(stem: "", number: number, isCertain: false, standsApart: true)
    } else {
      return nil
    }
  }

  init(stem: String, number: Int, isCertain: Bool, standsApart: Bool) {
    self.stem = stem
    self.number = number
    self.isCertain = isCertain
    self.standsApart = standsApart
  }

  /// Runs of letters, and runs of digits.
  static func words(of name: String) -> [Substring] {
    var words: [Substring] = []
    var rest = name[...]
    while let start = rest.firstIndex(where: { $0.isLetter || $0.isNumber }) {
      let isDigit = rest[start].isNumber
      let word = rest[start...].prefix { isDigit ? $0.isNumber : $0.isLetter }
      words.append(word)
      rest = rest[word.endIndex...]
    }
    return words
  }

  private static func number(_ word: Substring) -> Int? {
    // A year or a bit rate is no disc.
    if let number = Int(word) { return (1..<128).contains(number) ? number : nil }
    return spelledNumbers.lazy.compactMap { $0.firstIndex(of: word.lowercased()) }.first.map {
      $0 + 1
    }
  }
}

extension String {
  /// Whether this name of a folder holds all the words of `title`, in order.
  func mentions(_ title: String) -> Bool {
    let words = SearchText(title)
    return words.isWord && (SearchText(self).bytes + [32]).contains(words.bytes + [32])
  }
}

extension Path {
  /// A folder of any name holds part of a track's album if its parent alone is named after that album.
  /// For an album that is named after its artist, the parent is more likely the artist's folder.
  func holdsPartOfAlbum(of track: Track) -> Bool {
    guard let album = track.album, let above = parent?.name.text else { return false }
    let isSelfTitled = (track.albumArtist ?? track.artists.first)?.mentions(album) ?? false
    return !isSelfTitled && above.mentions(album) && !name.text.mentions(album)
  }
}
