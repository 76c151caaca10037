import Core
import Posix

/// Turns a document into UTF-8. Labels are often wrong, so the bytes have the first word.
enum TextEncoding {
  /// Browsers read all of these as Windows-1252, or they have already proved untrue.
  private static let emptyLabels: Set = [
    "iso-8859-1", "iso8859-1", "latin1", "latin-1", "us-ascii", "ascii", "windows-1252",
  ]
  /// Labels that in practice mean a larger character set.
  private static let supersets = [
    "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949", "iso-8859-9": "windows-1254",
  ]

  /// Valid UTF-8 that holds no character which XML forbids.
  static func utf8(from bytes: [UInt8], contentType: String?) -> [UInt8] {
    var text = decode(bytes, contentType: contentType)
    if text.starts(with: [0xEF, 0xBB, 0xBF]) { text.removeFirst(3) }
    text.removeAll { $0 < 0x20 && $0 != 9 && $0 != 10 && $0 != 13 }
    // U+FFFE and U+FFFF become U+FFFD.
    for index in text.indices.dropLast(2) where text[index] == 0xEF {
      if text[index + 1] == 0xBF, text[index + 2] > 0xBD { text[index + 2] = 0xBD }
    }
    return text
  }

  private static func decode(_ bytes: [UInt8], contentType: String?) -> [UInt8] {
    if let text = wide(bytes) { return Array(text.utf8) }
    let labels = [
      label(after: "encoding", in: bytes.prefix(1024)),
      contentType.flatMap { label(after: "charset", in: Bytes(text: $0.lowercased())) },
    ].compactMap { $0 }.filter { !$0.hasPrefix("utf") && !emptyLabels.contains($0) }
    let isSevenBit = labels.first == "iso-2022-jp"
    if !isSevenBit, String(validating: bytes, as: UTF8.self) != nil { return bytes }
    let mended = mendingUTF8(bytes)
    if mended.isMostlyUTF8 { return mended.text }
    // A download may have been cut inside a character.
    let whole = Array(bytes[..<(bytes.lastIndex { $0 == ">" }.map { $0 + 1 } ?? 0)])
    for label in labels {
      if let text = String(whole, in: supersets[label] ?? label) { return Array(text.utf8) }
    }
    return mended.text
  }

  /// UTF-16 or UTF-32, known by a byte order mark or by the zeros in its first characters.
  private static func wide(_ bytes: [UInt8]) -> String? {
    guard bytes.count >= 4 else { return nil }
    if bytes[0] == 0, bytes[1] == 0 { return String(bytes, in: "UTF-32BE") }
    if bytes[2] == 0, bytes[3] == 0 { return String(bytes, in: "UTF-32LE") }
    let isLittle = bytes.starts(with: [0xFF, 0xFE]) || (bytes[1] == 0 && bytes[3] == 0)
    let isBig = bytes.starts(with: [0xFE, 0xFF]) || (bytes[0] == 0 && bytes[2] == 0)
    guard isLittle || isBig else { return nil }
    let units = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
      let unit = UInt16(bytes[index]) << 8 | UInt16(bytes[index + 1])
      return isLittle ? unit.byteSwapped : unit
    }
    return String(decoding: units, as: UTF16.self)
  }

  private static func label(after name: StaticString, in text: Bytes) -> String? {
    guard let start = text.index(of: name) else { return nil }
    let label = text[start...].dropFirst(name.utf8CodeUnitCount).drop { $0.isAny(of: " =\"'") }
      .prefix { $0.isAlphanumeric || $0.isAny(of: "-_") }
    return label.isEmpty ? nil : label.lowercasedString
  }

  /// Keeps what is UTF-8 and reads each other byte as Windows-1252: feeds get pasted together.
  private static func mendingUTF8(_ bytes: [UInt8]) -> (text: [UInt8], isMostlyUTF8: Bool) {
    let strays = (UInt8(0x80)...0xFF).map { Array(String(guessing: [$0]).utf8) }
    var (text, index, balance) = ([UInt8](), 0, 0)
    text.reserveCapacity(bytes.count)
    while index < bytes.count {
      let byte = bytes[index]
      guard byte >= 0x80 else {
        text.append(byte)
        index += 1
        continue
      }
      let sequence = bytes[index...].prefix((~byte).leadingZeroBitCount)
      let isValid = String(validating: sequence, as: UTF8.self) != nil
      text += isValid ? sequence : strays[Int(byte) - 0x80][...]
      index += isValid ? sequence.count : 1
      balance += isValid ? 1 : -1
    }
    return (text, balance > 0)
  }
}
