import CICU

/// Detects encodings with ICU. uchardet 0.0.7 is better at a few words of Russian, but does not
/// recognise UTF-8 that holds an emoji.
package enum Charset {
  /// The converter for each of ICU's answers that is used. Its other Latin alphabets are left out.
  /// Taking every answer misread 4 % of short Western European texts, which are far commoner.
  private static let converters = [
    "UTF-8": "UTF-8", "UTF-16LE": "UTF-16LE", "UTF-16BE": "UTF-16BE", "UTF-32LE": "UTF-32LE",
    "UTF-32BE": "UTF-32BE", "ISO-8859-1": western, "windows-1252": western, "GB18030": "GB18030",
    "Big5": "Big5", "Shift_JIS": "Shift_JIS", "EUC-JP": "EUC-JP", "EUC-KR": "windows-949",
    "windows-1251": "windows-1251", "KOI8-R": "KOI8-R", "ISO-8859-7": "windows-1253",
    "windows-1253": "windows-1253", "ISO-8859-8-I": "windows-1255", "ISO-8859-8": "windows-1255",
    "windows-1255": "windows-1255", "windows-1256": "windows-1256",
  ]
  private static let western = "windows-1252"
  /// ICU gives this confidence, out of 100, to an encoding that it merely cannot rule out.
  private static let noEvidence = 10
  /// ICU is sure of UTF-8 only after four characters beyond ASCII, so it gets the sample four
  /// times.
  private static let copies = 4
  private static let sampleBytes = 8192

  /// The likeliest encoding, or Windows-1252 if ICU has no answer.
  package static func detect(_ bytes: [UInt8]) -> String {
    let text = repeatElement(sample(of: bytes), count: copies).joined().map(
      CChar.init(truncatingIfNeeded:))
    var matches = [tutti_charset_match](repeating: tutti_charset_match(), count: 32)
    let count = tutti_detect_charsets(text, Int32(text.count), &matches, Int32(matches.count))
    return matches.prefix(Int(count)).lazy.filter { $0.confidence > noEvidence }
      .compactMap { converters[String(cString: $0.name)] }.first ?? western
  }

  /// ICU reads all that it is given several times. So it gets the bytes around the first that is
  /// not ASCII, starting on a whole UTF-32 unit and ending on a whole UTF-8 character.
  private static func sample(of bytes: [UInt8]) -> ArraySlice<UInt8> {
    let first = bytes.firstIndex { $0 >= 0x80 } ?? 0
    let rest = bytes.dropFirst(max(first - sampleBytes / 8, 0) / 4 * 4)
    let overhang = rest.dropFirst(sampleBytes).prefix(3).prefix { $0 & 0xC0 == 0x80 }
    return rest.prefix(sampleBytes + overhang.count)
  }
}

extension String {
  /// Decodes text whose encoding nothing states.
  package init(guessing bytes: some Collection<UInt8>) {
    let bytes = Array(bytes)
    self = String(bytes, in: Charset.detect(bytes)) ?? ""
  }

  /// Nil if ICU does not know `charset`. Invalid bytes are replaced, and a byte order mark is
  /// dropped.
  package init?(_ bytes: [UInt8], in charset: String) {
    guard let count = Int32(exactly: bytes.count) else { return nil }
    var output: [UInt8] = []
    var length = count
    // The second round, if any, has room for the length that the first reported.
    repeat {
      let capacity = length
      output = [UInt8](repeating: 0, count: Int(capacity))
      length = tutti_convert_to_utf8(charset, bytes, count, &output, capacity)
    } while length > output.count
    guard length >= 0 else { return nil }
    let utf8 = output.prefix(Int(length))
    self.init(decoding: utf8.dropFirst(utf8.starts(with: "\u{FEFF}".utf8) ? 3 : 0), as: UTF8.self)
  }
}
