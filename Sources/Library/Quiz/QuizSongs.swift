package import Core
import Media

extension Song {
  /// Words that mark another version of the same song, as in "Title (Live)".
  private static let versionWords = [
    "acoustic", "bonus", "demo", "edit", "feat", "featuring", "ft", "instrumental", "live", "mix",
    "mono", "remaster", "remastered", "remix", "stereo", "version",
  ].map { SearchText($0).bytes.dropFirst() }

  /// Fails for a track that cannot be asked about: it is missing or silent, or has no artist or year to
  /// guess.
  package init?(_ file: LibraryFile, guessing guess: QuizSettings.Guess) {
    let track = file.track
    guard !track.isMissing, file.analysis.map({ $0.loudness != nil }) ?? true,
      guess != .artist || !track.artists.isEmpty
    else { return nil }
    let title = Self.reading(of: Self.withoutVersion(track.title))
    let artists = track.artists.map(Self.reading)
    let recording = ([title] + artists.sorted()).joined(separator: "\n")
    guard guess != .year else {
      guard let year = track.year, (1000...9999).contains(year) else { return nil }
      self.init(
        track: track.id, label: String(year), identity: recording, readings: [String(year)],
        traits: [])
      return
    }
    let label = guess == .title ? track.title : track.artists.joined(separator: ", ")
    // A choice in another script stands out more than one in another genre, so script counts twice.
    let script = Self.script(of: label)
    self.init(
      track: track.id, label: label,
      identity: guess == .title ? title : recording,
      readings: guess == .title ? [title] : Set(artists + [Self.reading(of: label)]),
      traits: Set(["\n\(script)", "\n\n\(script)"] + track.genres.prefix(1).map(Self.reading)))
  }

  /// The text without case, accents, punctuation, spaces or a leading "the".
  private static func reading(of text: String) -> String {
    let words = SearchText(text).bytes.split(separator: 32)
    let kept = words.dropFirst(words.count > 1 && words[0].elementsEqual("the".utf8) ? 1 : 0)
    return String(decoding: kept.joined(), as: UTF8.self)
  }

  private static func withoutVersion(_ title: String) -> String {
    let characters = Array(title)
    let starts = characters.indices.dropFirst().filter {
      "([（【".contains(characters[$0]) || (characters[$0] == "-" && characters[$0 - 1] == " ")
    }
    let cut = zip(starts, starts.dropFirst() + [characters.count]).first { start, end in
      SearchText(String(characters[start..<end])).bytes.split(separator: 32)
        .contains(where: versionWords.contains)
    }
    return String(characters[..<(cut?.0 ?? characters.count)])
  }

  /// A number for the writing system of the first letter, roughly. Kana and Han are one.
  private static func script(of text: String) -> UInt32 {
    switch text.unicodeScalars.first(where: \.properties.isAlphabetic)?.value ?? 0 {
    case ..<0x370, 0x1E00...0x1EFF: 0
    case 0x3040...0x9FFF, 0x20000...: 0x3000
    case 0xAC00...0xD7FF: 0xAC00
    case let value: value & ~0x7F
    }
  }
}
