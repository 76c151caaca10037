import Posix

/// Old taggers wrote UTF-8 or their system's code page into fields that are marked Latin-1. This
/// decodes such fields again.
struct TextRepair {
  private let charset: String

  /// `texts` are taken to share one encoding, as together they are more to judge by.
  init(texts: [String]) {
    charset = Charset.detect(Array(texts.compactMap(Self.latin1Bytes).joined(separator: [10])))
  }

  func repaired(_ text: String) -> String {
    Self.latin1Bytes(of: text).flatMap { String($0, in: charset) } ?? text
  }

  /// Nil for ASCII and for text beyond Latin-1, as neither can have been misread.
  private static func latin1Bytes(of text: String) -> [UInt8]? {
    let bytes = text.unicodeScalars.compactMap { UInt8(exactly: $0.value) }
    return bytes.count == text.unicodeScalars.count && bytes.contains { $0 >= 0x80 } ? bytes : nil
  }
}
