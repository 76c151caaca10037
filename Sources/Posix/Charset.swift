import CUchardet
import Glibc

package enum Charset {
  /// iconv's name for each of uchardet's answers that is reliable on a few words. Its choice among
  /// Latin alphabets is not, so every other answer means Windows-1252, the commonest of them.
  private static let names = [
    "UTF-8": "UTF-8", "UTF-16": "UTF-16", "UTF-32": "UTF-32", "GB18030": "GB18030", "BIG5": "BIG5",
    "SHIFT_JIS": "CP932", "EUC-JP": "EUC-JP", "UHC": "CP949", "EUC-KR": "CP949",
    "WINDOWS-1251": "CP1251", "MAC-CYRILLIC": "CP1251", "KOI8-R": "KOI8-R",
    "WINDOWS-1253": "CP1253", "ISO-8859-7": "CP1253", "WINDOWS-1255": "CP1255",
    "WINDOWS-1256": "CP1256", "TIS-620": "CP874",
  ]
  private static let copies = 6
  private static let chunkSize = 4096

  /// The encoding that uchardet finds likeliest, as iconv names it.
  package static func detect(_ bytes: some Collection<UInt8>) -> String {
    let detector = uchardet_new()
    defer { uchardet_delete(detector) }
    let sample = bytes.map(CChar.init(truncatingIfNeeded:)) + [10]
    for _ in 0..<copies {
      for start in stride(from: 0, to: sample.count, by: chunkSize) {
        sample[start...].prefix(chunkSize).withUnsafeBufferPointer {
          _ = uchardet_handle_data(detector, $0.baseAddress, $0.count)
        }
      }
    }
    uchardet_data_end(detector)
    return names[String(cString: uchardet_get_charset(detector))] ?? "CP1252"
  }
}

extension String {
  /// Decodes text whose encoding nothing states.
  package init(guessing bytes: some Collection<UInt8>) {
    self = String(bytes, in: Charset.detect(bytes)) ?? String(decoding: bytes, as: UTF8.self)
  }

  /// Nil if iconv does not know `charset`. Each invalid byte becomes U+FFFD, and a byte order mark
  /// is dropped.
  package init?(_ bytes: some Collection<UInt8>, in charset: String) {
    let converter = iconv_open("UTF-8", charset)
    guard Int(bitPattern: converter) != -1 else { return nil }
    defer { iconv_close(converter) }
    var input = bytes.map(CChar.init(truncatingIfNeeded:))
    var utf8: [UInt8] = []
    input.withUnsafeMutableBufferPointer { input in
      var source = input.baseAddress
      var unread = input.count
      while unread > 0 {
        let error = utf8.appendOutput { iconv(converter, &source, &unread, $0, $1) }
        // The input may be used up already, as some converters report an error after the bytes.
        guard error == EILSEQ || error == EINVAL, unread > 0 else { continue }
        utf8 += "\u{FFFD}".utf8
        source = source?.successor()
        unread -= 1
      }
    }
    // The Hebrew converter holds a letter back, in case a vowel mark follows.
    _ = utf8.appendOutput { iconv(converter, nil, nil, $0, $1) }
    self.init(decoding: utf8.dropFirst(utf8.starts(with: "\u{FEFF}".utf8) ? 3 : 0), as: UTF8.self)
  }
}

extension [UInt8] {
  /// Gives `convert` a buffer and its size, and appends what it wrote. Returns `errno`, or 0.
  fileprivate mutating func appendOutput(
    of convert: (UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>, UnsafeMutablePointer<Int>) -> Int
  ) -> Int32 {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: 16384) { buffer in
      var destination = buffer.baseAddress
      var room = buffer.count
      let status = convert(&destination, &room)
      let error = status == -1 ? errno : 0
      self += UnsafeRawBufferPointer(buffer).dropLast(room)
      return error
    }
  }
}
