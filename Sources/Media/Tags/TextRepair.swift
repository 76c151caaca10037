import CUchardet
import Posix

/// Old taggers wrote their system's code page into fields that are marked Latin-1. This works out
/// which code page a file's tags are really in.
struct TextRepair {
  private static let codePages = [
    "CP1252", "GBK", "BIG5", "CP932", "CP949", "CP1250", "CP1251", "CP1253", "CP1254", "CP1255",
    "CP1256", "CP1257", "CP874", "KOI8-R",
  ]
  /// uchardet's names for the scripts that it tells from a few words, and iconv's. Its guesses
  /// between Latin alphabets are not good enough to use.
  private static let detectable = [
    "GB18030": "GB18030", "BIG5": "BIG5", "SHIFT_JIS": "CP932", "EUC-JP": "EUC-JP", "UHC": "CP949",
    "EUC-KR": "CP949", "WINDOWS-1251": "CP1251", "MAC-CYRILLIC": "CP1251", "KOI8-R": "KOI8-R",
    "WINDOWS-1253": "CP1253", "ISO-8859-7": "CP1253", "WINDOWS-1255": "CP1255",
    "WINDOWS-1256": "CP1256", "TIS-620": "CP874",
  ]

  private let codePage: String?

  init(texts: [String], path: Path) {
    let suspects = texts.compactMap(Self.bytes).filter {
      String(validating: $0, as: UTF8.self) == nil
    }
    codePage =
      Self.spelling(suspects, asIn: path) ?? Self.guess(Array(suspects.joined(separator: [32])))
  }

  func repaired(_ text: String) -> String {
    guard let bytes = Self.bytes(of: text) else { return text }
    return String(validating: bytes, as: UTF8.self) ?? codePage.flatMap { String(bytes, in: $0) }
      ?? String(guessing: bytes)
  }

  /// Nil for text that cannot have been misread.
  private static func bytes(of text: String) -> [UInt8]? {
    let bytes = text.unicodeScalars.compactMap { UInt8(exactly: $0.value) }
    return bytes.count == text.unicodeScalars.count && bytes.contains { $0 >= 0x80 } ? bytes : nil
  }

  /// The best evidence: the file or a folder is named after one of the tags.
  private static func spelling(_ suspects: [[UInt8]], asIn path: Path) -> String? {
    guard !suspects.isEmpty, let name = String(validating: path.bytes, as: UTF8.self) else {
      return nil
    }
    return codePages.first { page in
      suspects.contains { bytes in
        guard let text = String(bytes, in: page) else { return false }
        return name.indices.contains { name[$0...].starts(with: text) }
      }
    }
  }

  /// All among GB2312's common characters, and not just what would be Cyrillic or Greek capitals.
  private static func isCommonChinese(_ runs: [ArraySlice<UInt8>]) -> Bool {
    runs.joined().contains { !(0xC0...0xDF).contains($0) }
      && runs.allSatisfy { run in
        run.count % 2 == 0
          && run.enumerated().allSatisfy { $0 % 2 == 1 || (0xA1...0xD7).contains($1) }
      }
  }

  private static func guess(_ bytes: [UInt8]) -> String? {
    // Western words hardly ever have this many accented letters in a row.
    let runs = bytes.split { $0 < 0x80 }
    guard runs.contains(where: { Set($0).count >= 3 && $0.count >= 4 }),
      let detector = uchardet_new()
    else { return nil }
    defer { uchardet_delete(detector) }
    uchardet_handle_data(detector, bytes.map(CChar.init(truncatingIfNeeded:)), bytes.count)
    uchardet_data_end(detector)
    var detected = detectable[String(cString: uchardet_get_charset(detector))]
    if detected?.hasPrefix("CP125") == true || ["KOI8-R", "CP874"].contains(detected),
      isCommonChinese(runs)
    {
      detected = nil
    }
    // It needs more Chinese than a tag holds, but little else is valid in these two.
    return [detected, "GB2312", "BIG5"].compactMap(\.self).first { String(bytes, in: $0) != nil }
  }
}
