import CUtf8proc
import Glibc

/// Text as search sees it: UTF-8 without case or accents, with a space in front of each word. So a
/// word's prefix is found by looking for its bytes. "&" is the word "and".
struct SearchText: Hashable {
  /// Letters that Unicode does not take apart, but that people type as these.
  private static let plainLetters: [Unicode.Scalar: String] = [
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th",
  ]
  /// Thai, Lao, kana and the Han blocks are written without spaces, so each character is a word.
  private static let unspaced: [ClosedRange<UInt32>] = [
    0xE00...0xEFF, 0x3040...0x30FF, 0x3400...0x9FFF, 0x20000...0x3FFFF,
  ]
  /// Korean has spaces, but people leave them out, so each syllable is a word. These are the
  /// consonants that begin one.
  private static let hangulInitials: ClosedRange<UInt32> = 0x1100...0x115F
  private static let katakana: ClosedRange<UInt32> = 0x30A1...0x30F6

  private(set) var bytes: [UInt8] = []

  init(_ texts: some Sequence<String>) {
    for text in texts { append(text) }
  }

  init(_ text: String) { self.init([text]) }

  /// The words of a query. Loose punctuation, as in "Artist - Title", is dropped unless the query
  /// has nothing else.
  static func words(of query: String) -> [SearchText] {
    let words = query.split(whereSeparator: \.isWhitespace)
    let lettered = words.filter { $0.unicodeScalars.contains(where: isWordy) }
    return (lettered.isEmpty ? words : lettered).map { SearchText(String($0)) }
  }

  private mutating func append(_ text: String) {
    var plain = Self.decomposed(text)
    if plain.utf8.contains(UInt8(ascii: "&")) {
      plain = plain.split(separator: "&" as Character, omittingEmptySubsequences: false).joined(
        separator: " and ")
    }
    for word in plain.unicodeScalars.split(whereSeparator: Self.isSpace) {
      // A band may be called "!!!".
      guard word.contains(where: Self.isWordy) else {
        bytes += " \(word)".utf8
        continue
      }
      var startsWord = true
      for scalar in word where scalar != "'" && scalar != "’" && scalar != "ʼ" {
        guard Self.isWordy(scalar) else {
          startsWord = true
          continue
        }
        let standsAlone =
          scalar.value > 0xFF && Self.unspaced.contains { $0.contains(scalar.value) }
        if startsWord || standsAlone || Self.hangulInitials.contains(scalar.value) {
          bytes.append(32)
        }
        startsWord = standsAlone
        append(scalar)
      }
    }
  }

  /// Whether each of `words` begins a word here.
  func matches(_ words: [SearchText]) -> Bool {
    words.allSatisfy { word in
      word.isWord && memmem(bytes, bytes.count, word.bytes, word.bytes.count) != nil
    }
  }

  /// False for text that folds to nothing, and so matches nothing.
  var isWord: Bool { bytes.count > 1 }

  private mutating func append(_ scalar: Unicode.Scalar) {
    if scalar.isASCII { return bytes.append(UInt8(scalar.value)) }
    let hiragana = Self.katakana.contains(scalar.value) ? Unicode.Scalar(scalar.value - 0x60) : nil
    bytes += (Self.plainLetters[scalar] ?? String(hiragana ?? scalar)).utf8
  }

  private static func isSpace(_ scalar: Unicode.Scalar) -> Bool {
    scalar.isASCII ? isspace(Int32(scalar.value)) != 0 : scalar.properties.isWhitespace
  }

  private static func isWordy(_ scalar: Unicode.Scalar) -> Bool {
    guard scalar.isASCII else {
      return scalar.properties.isAlphabetic || scalar.properties.numericType != nil
    }
    return isalnum(Int32(scalar.value)) != 0
  }

  private static func decomposed(_ text: String) -> String {
    text.normalised([UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_STRIPMARK, UTF8PROC_IGNORE])
  }
}

extension String {
  /// A key that is equal for file names that Windows or macOS would treat as the same.
  package var foldedName: String { normalised([UTF8PROC_COMPOSE]) }

  /// Applies utf8proc's `options`, and folds case.
  fileprivate func normalised(_ options: [utf8proc_option_t]) -> String {
    guard utf8.contains(where: { $0 >= 0x80 }) else {
      return String(decoding: utf8.map { (65...90).contains($0) ? $0 + 32 : $0 }, as: UTF8.self)
    }
    var output: UnsafeMutablePointer<UInt8>?
    defer { free(output) }
    let flags = options.reduce(UTF8PROC_CASEFOLD.rawValue) { $0 | $1.rawValue }
    let count = utf8proc_map(Array(utf8), utf8.count, &output, utf8proc_option_t(flags))
    return String(decoding: UnsafeBufferPointer(start: output, count: max(count, 0)), as: UTF8.self)
  }
}
