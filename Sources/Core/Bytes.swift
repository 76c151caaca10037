extension UInt8 {
  /// Control characters count too.
  @inlinable package var isSpace: Bool { self <= 0x20 }
  @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @inlinable package var isAlphanumeric: Bool { isDigit || isLetter }
  /// It may stand in a request line as it is.
  @inlinable package var isVisible: Bool { (0x21..<0x7F).contains(self) }
}

extension ArraySlice<UInt8> {
  package var trimmed: Self {
    guard let last = lastIndex(where: { !$0.isSpace }) else { return prefix(0) }
    return self[...last].drop(while: \.isSpace)
  }
}

extension [UInt8] {
  package var trimmed: Self { Array(self[...].trimmed) }
}

extension Sequence<UInt8> {
  @inlinable package func percentEscaped(unless isKept: (UInt8) -> Bool) -> String {
    var output: [UInt8] = []
    for byte in self {
      if isKept(byte) {
        output.append(byte)
      } else {
        output += ((byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)).utf8
      }
    }
    return String(decoding: output, as: UTF8.self)
  }
}
