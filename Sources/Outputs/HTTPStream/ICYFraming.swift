import Core

/// Puts titles into one reader's stream, as SHOUTcast and Icecast do. After each `interval` bytes of
/// audio comes a byte that gives a length in sixteens, and then that much padded text.
struct ICYFraming {
  static let interval = 16_000
  /// In Unicode scalars. Its UTF-8 fits the 4,080 bytes that a length byte can count.
  private static let maxTitleLength = 500

  private var bytesUntilBlock = Self.interval
  private var sentTitle: String?

  mutating func frame(_ audio: ArraySlice<UInt8>, title: String) -> [UInt8] {
    var output: [UInt8] = []
    var rest = audio
    while rest.count >= bytesUntilBlock {
      output += rest.prefix(bytesUntilBlock)
      output += title == sentTitle ? [0] : Self.block(title: title)
      rest = rest.dropFirst(bytesUntilBlock)
      bytesUntilBlock = Self.interval
      sentTitle = title
    }
    bytesUntilBlock -= rest.count
    return output + rest
  }

  private static func block(title: String) -> [UInt8] {
    // The format has no escapes. A title ends at an apostrophe and a semicolon, so a title's own
    // semicolons become commas.
    let safe = title.plainLine(limit: maxTitleLength).utf8.map {
      $0 == UInt8(ascii: ";") ? UInt8(ascii: ",") : $0
    }
    let text = Array("StreamTitle='".utf8) + safe + Array("';".utf8)
    let sixteens = (text.count + 15) / 16
    return [UInt8(sixteens)] + text + [UInt8](repeating: 0, count: 16 * sixteens - text.count)
  }
}
