import Core
import Posix

/// Turns a feed or an OPML file into UTF-8, from the encoding that it is labelled with, if any.
enum DocumentText {
  /// Tools and servers write these and "UTF-…" whatever the bytes are, so they count as no label.
  private static let defaultLabels: Set = [
    "iso-8859-1", "iso8859-1", "latin1", "latin-1", "us-ascii", "ascii", "windows-1252",
  ]
  /// Labels that in practice mean a larger character set.
  private static let supersets = [
    "gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "windows-949",
    "iso-8859-9": "windows-1254",
  ]

  static func utf8(from bytes: [UInt8], contentType: String?) -> Bytes {
    let charset = label(of: bytes, contentType: contentType).flatMap {
      $0.hasPrefix("utf") || defaultLabels.contains($0) ? nil : supersets[$0] ?? $0
    }
    return Bytes(text: charset.flatMap { String(bytes, in: $0) } ?? String(guessing: bytes))
  }

  /// The document's own label, or else the one in `Content-Type`. In lower case.
  private static func label(of bytes: [UInt8], contentType: String?) -> String? {
    let document = bytes.drop { $0.isAny(of: " \t\r\n") }
    // A byte order mark outranks both, and the decoder reads it by itself.
    guard let first = document.first, first < 0x80 else { return nil }
    if let declared = LibXML.encoding(ofXML: document) { return declared.lowercased() }
    let words = Bytes(text: contentType ?? "").split { !$0.isAlphanumeric && !$0.isAny(of: "-_") }
    return words.map(\.lowercasedString).drop { $0 != "charset" }.dropFirst().first
  }
}
