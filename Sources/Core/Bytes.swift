extension UInt8 {
  /// Control characters count too.
  @inlinable package var isSpace: Bool { self <= 0x20 }
  @inlinable package var isDigit: Bool { self &- 0x30 < 10 }
  @inlinable package var isLetter: Bool { (self | 0x20) &- 0x61 < 26 }
  @inlinable package var isAlphanumeric: Bool { isDigit || isLetter }
  /// Printable ASCII other than the space.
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
