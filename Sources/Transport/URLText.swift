extension String {
  /// Safe as any one part of a URL.
  package var percentEscaped: String { utf8.percentEscaped(sparing: "-_") }
}

extension Sequence<UInt8> {
  /// Escapes all but ASCII letters, digits and `punctuation`.
  package func percentEscaped(sparing punctuation: String) -> String {
    map { byte in
      byte.isAlphanumeric || punctuation.utf8.contains(byte)
        ? String(Unicode.Scalar(byte))
        : (byte < 0x10 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
    }.joined()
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

extension UInt8 {
  package var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }

  package var isAlphanumeric: Bool {
    isDigit || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(self | 0x20)
  }
}
