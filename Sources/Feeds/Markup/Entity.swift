import CXML2
import Posix

/// A character reference: numeric, or one of HTML 4's names. A document cannot define more.
struct Entity {
  let scalar: Unicode.Scalar
  /// In bytes, from the ampersand to the semicolon.
  let length: Int

  private static let maxNameLength = 10
  /// libxml2 searches its own table from the top each time, which is too slow for large feeds.
  private static let named: [String: UInt32] = {
    var table: [String: UInt32] = [:]
    for value in UInt32(0)...0x2666 {
      if let name = htmlEntityValueLookup(value)?.pointee.name {
        table[String(cString: name)] = value
      }
    }
    return table
  }()

  /// `text` starts with an ampersand.
  init?(startOf text: Bytes) {
    let window = text.dropFirst().prefix(Self.maxNameLength + 1)
    guard let end = window.firstIndex(where: { $0 == ";" }) else { return nil }
    let name = window[..<end]
    let value = name.begins(with: "#") ? Self.code(name.dropFirst()) : Self.named[name.string]
    guard let value else { return nil }
    scalar = Self.scalar(for: value)
    length = name.count + 2
  }

  static func decoding(_ text: Bytes) -> Bytes {
    guard text.index(of: "&") != nil else { return text }
    var (rest, output) = (text, [UInt8]())
    while let start = rest.index(of: "&") {
      output += rest[..<start]
      let entity = Entity(startOf: rest[start...])
      output += (entity?.scalar ?? "&").utf8
      rest = rest[start...].dropFirst(entity?.length ?? 1)
    }
    return (output + rest)[...]
  }

  private static func code(_ digits: Bytes) -> UInt32? {
    let isHex = digits.begins(with: "x") || digits.begins(with: "X")
    return UInt32(digits.dropFirst(isHex ? 1 : 0).string, radix: isHex ? 16 : 10)
  }

  private static func scalar(for value: UInt32) -> Unicode.Scalar {
    switch value {
    case 0...8, 11, 12, 14...31: " "
    // As in browsers, these mean what they do in Windows-1252.
    case 0x80...0x9F: String(guessing: [UInt8(value)]).unicodeScalars.first ?? " "
    case 0xFFFE, 0xFFFF: "\u{FFFD}"
    default: Unicode.Scalar(value) ?? "\u{FFFD}"
    }
  }
}
