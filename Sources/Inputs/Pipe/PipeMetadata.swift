import Audio
import Core
import Crypto
import Feeds
import Posix

/// Reads an input's metadata pipe: shairport-sync's XML items, or lines of "Artist - Title".
struct PipeMetadata {
  enum Update: Equatable {
    case title(artist: String?, title: String?)
    /// Empty for none.
    case cover([UInt8])
  }

  /// Enough for a cover of 6 MB.
  private static let maxItemBytes = 8 << 20
  private static let itemEnd = Array("</item>".utf8)

  private var unread: [UInt8] = []
  private var artist: String?
  private var title: String?

  mutating func read(_ bytes: [UInt8]) -> [Update] {
    // Only the new bytes can complete something, so a large cover is not searched again and again.
    var searched = max(unread.count - Self.itemEnd.count, 0)
    unread = unread.count < Self.maxItemBytes ? unread + bytes : []
    var updates: [Update] = []
    while let first = unread.firstIndex(where: { $0 > 32 }) {
      let isItem = unread[first] == UInt8(ascii: "<")
      let rest = unread.dropFirst(max(first, searched))
      guard let end = rest.firstRange(of: isItem ? Self.itemEnd : [10])?.upperBound else { break }
      let whole = Array(unread[first..<end])
      unread.removeFirst(end)
      searched = 0
      if let update = isItem ? readItem(whole) : Self.readLine(whole) { updates.append(update) }
    }
    return updates
  }

  /// A last line needs no line break.
  mutating func writerLeft() -> [Update] {
    defer { unread = [] }
    return read([10])
  }

  private static func readLine(_ bytes: [UInt8]) -> Update {
    let line = LiveBuffer.Title(line: Path(bytes: bytes).text)
    return .title(artist: line.artist, title: line.title)
  }

  /// An item's code is four letters, written in hexadecimal.
  private mutating func readItem(_ bytes: [UInt8]) -> Update? {
    var code = ""
    var data: [UInt8] = []
    MarkupElement.each(in: bytes) { element in
      if element.name == "data" { data = Base64.decode(element.text.utf8) ?? [] }
      guard element.name == "code", let number = UInt32(element.text, radix: 16) else { return }
      code = withUnsafeBytes(of: number.bigEndian) { String(decoding: $0, as: UTF8.self) }
    }
    switch code {
    case "mdst":
      artist = nil
      title = nil
    case "asar": artist = String(decoding: data.prefix(1000), as: UTF8.self)
    case "minm": title = String(decoding: data.prefix(1000), as: UTF8.self)
    case "mden": return .title(artist: artist, title: title)
    case "PICT": return .cover(data)
    default: break
    }
    return nil
  }
}
