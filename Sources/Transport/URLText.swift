import Core

extension String {
  /// Safe as any one part of a URL.
  package var percentEscaped: String { utf8.percentEscaped(sparing: "-_") }
}

extension Sequence<UInt8> {
  /// Escapes all but ASCII letters, digits and `punctuation`.
  package func percentEscaped(sparing punctuation: String) -> String {
    percentEscaped { $0.isAlphanumeric || punctuation.utf8.contains($0) }
  }
}

extension ArraySlice<UInt8> {
  /// A percent sign without two hexadecimal digits stands for itself, as it does on the page.
  package var percentDecoded: [UInt8] {
    var (rest, decoded) = (self, [UInt8]())
    while let byte = rest.popFirst() {
      let digits = rest.prefix(2).compactMap { Character(Unicode.Scalar($0)).hexDigitValue }
      if byte == UInt8(ascii: "%"), digits.count == 2 {
        decoded.append(UInt8(digits[0] * 16 + digits[1]))
        rest = rest.dropFirst(2)
      } else {
        decoded.append(byte)
      }
    }
    return decoded
  }

  /// What lies before the first `mark`, and what lies after it if there is one.
  package func cut(at mark: Unicode.Scalar) -> (head: Self, tail: Self?) {
    guard let index = firstIndex(of: UInt8(ascii: mark)) else { return (self, nil) }
    return (self[..<index], self[(index + 1)...])
  }
}
