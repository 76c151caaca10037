import Core
import Glibc

typealias Bytes = ArraySlice<UInt8>

extension UInt8 {
  var lowercased: UInt8 { isLetter ? self | 0x20 : self }

  func isAny(of characters: StaticString) -> Bool {
    characters.withUTF8Buffer { $0.contains(self) }
  }

  static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) == scalar.value }
  static func != (byte: UInt8, scalar: Unicode.Scalar) -> Bool { UInt32(byte) != scalar.value }
}

extension ArraySlice<UInt8> {
  init(text: String) { self = [UInt8](text.utf8)[...] }

  var string: String { String(decoding: self, as: UTF8.self) }

  /// Only ASCII letters change.
  var lowercasedString: String {
    contains { $0 != $0.lowercased } ? map(\.lowercased)[...].string : string
  }

  /// Nil unless the bytes are 1 to 9 digits. The limit keeps arithmetic on the result from
  /// overflowing.
  var number: Int? {
    guard (1...9).contains(count), allSatisfy(\.isDigit) else { return nil }
    return reduce(0) { $0 * 10 + Int($1 - 0x30) }
  }

  func begins(with text: StaticString) -> Bool { text.withUTF8Buffer { starts(with: $0) } }

  func index(of text: StaticString) -> Int? {
    withUnsafeBytes { buffer in
      guard let base = buffer.baseAddress else { return nil }
      var offset = 0
      while let found = memchr(base + offset, Int32(text.utf8Start[0]), count - offset) {
        offset = UnsafeRawPointer(found) - base
        guard count - offset >= text.utf8CodeUnitCount else { return nil }
        if memcmp(found, text.utf8Start, text.utf8CodeUnitCount) == 0 { return startIndex + offset }
        offset += 1
      }
      return nil
    }
  }

  /// At most `limit` bytes, without cutting a UTF-8 sequence.
  func clipped(to limit: Int) -> Bytes {
    guard count > limit else { return self }
    var end = startIndex + limit
    while end > startIndex, self[end] & 0xC0 == 0x80 { end -= 1 }
    return self[..<end]
  }
}
