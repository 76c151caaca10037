package import Posix

/// Parses the admin token from a file or an environment variable.
package enum AdminToken {
  /// Reads a token as editors and shells leave it: with a byte order mark, as UTF-16, or with
  /// blank space around it. A token travels in a header, so it must be visible ASCII.
  package static func parse(_ bytes: [UInt8]) throws(Failure) -> String {
    let marks: [[UInt8]] = [[0xEF, 0xBB, 0xBF], [0xFF, 0xFE], [0xFE, 0xFF]]
    let unmarked = bytes.dropFirst(marks.first(where: bytes.starts)?.count ?? 0)
    // UTF-16 spells ASCII with a zero byte beside each character.
    let words = unmarked.filter { $0 != 0 }.split { $0 <= UInt8(ascii: " ") }
    guard let token = words.first else { throw Failure("it is empty") }
    guard words.count == 1, token.allSatisfy({ $0 < 0x7F }) else {
      throw Failure("it must be one word of ASCII letters, digits and punctuation")
    }
    return String(decoding: token, as: UTF8.self)
  }
}
