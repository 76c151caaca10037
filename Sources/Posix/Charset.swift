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
