import Glibc

extension String {
  private static let windows1252Extras = Array("€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".utf16)

  /// UTF-8 if it is valid as that, and otherwise Windows-1252, which old names and lists mostly are.
  package init(guessing bytes: some Collection<UInt8>) {
    if let text = String(validating: bytes, as: UTF8.self) {
      self = text
      return
    }
    let units = bytes.map { byte in
      (0x80..<0xA0).contains(byte) ? Self.windows1252Extras[Int(byte) - 0x80] : UInt16(byte)
    }
    self.init(decoding: units, as: UTF16.self)
  }

  /// Nil unless all of `bytes` is valid in `charset`, which is one of iconv's names.
  package init?(_ bytes: [UInt8], in charset: String) {
    let converter = iconv_open("UTF-8", charset)
    guard Int(bitPattern: converter) != -1 else { return nil }
    defer { iconv_close(converter) }
    var input = bytes.map(CChar.init(truncatingIfNeeded:))
    var output = [CChar](repeating: 0, count: 4 * bytes.count + 4)
    var (unread, room) = (input.count, output.count)
    let status = input.withUnsafeMutableBufferPointer { input in
      output.withUnsafeMutableBufferPointer { output in
        var (source, destination) = (input.baseAddress, output.baseAddress)
        return iconv(converter, &source, &unread, &destination, &room)
      }
    }
    guard status != -1 else { return nil }
    self.init(decoding: output.dropLast(room).map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
  }
}

extension [UInt8] {
  /// UTF-16, with or without its mark, becomes UTF-8. Anything else stays as it is.
  package var narrowedFromUTF16: [UInt8] {
    let head = prefix(200).enumerated()
    let zeros = [0, 1].map { side in head.count { $0.offset % 2 == side && $0.element == 0 } }
    let isBig = starts(with: [0xFE, 0xFF]) || zeros[0] > 4 * zeros[1] + 2
    let isLittle = starts(with: [0xFF, 0xFE]) || zeros[1] > 4 * zeros[0] + 2
    guard isBig || isLittle else { return self }
    let high = isBig && !starts(with: [0xFF, 0xFE]) ? 0 : 1
    let units = stride(from: 0, to: count - 1, by: 2).map {
      UInt16(self[$0 + high]) << 8 | UInt16(self[$0 + 1 - high])
    }
    return Array(String(decoding: units, as: UTF16.self).utf8)
  }
}
