import Addresses

extension String {
  /// Safe as any one part of a URL.
  package var percentEscaped: String { PercentCoding.encode(utf8) }
}

extension ArraySlice<UInt8> {
  package var percentDecoded: [UInt8] { PercentCoding.decode(self) }

  /// Splits at the first `mark`. `tail` is nil if there is none.
  package func cut(at mark: Unicode.Scalar) -> (head: Self, tail: Self?) {
    guard let index = firstIndex(of: UInt8(ascii: mark)) else { return (self, nil) }
    return (self[..<index], self[(index + 1)...])
  }
}
