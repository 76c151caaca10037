import Posix

/// Takes the titles out of a Shoutcast or Icecast stream. After every `interval` bytes of audio come a
/// length byte, and 16 times that many bytes of text.
struct ICYReader {
  private let interval: Int
  private var audioLeft: Int
  /// Nil while the length byte is awaited.
  private var textLeft: Int?
  private var text: [UInt8] = []

  /// With no `interval`, all is audio.
  init(interval: Int?) {
    self.interval = interval.flatMap { $0 > 0 ? $0 : nil } ?? .max
    audioLeft = self.interval
  }

  /// Returns the audio, and the newest title if one has come.
  mutating func read(_ bytes: [UInt8]) -> (audio: [UInt8], title: String?) {
    var rest = bytes[...]
    var audio: [UInt8] = []
    var title: String?
    while let first = rest.first {
      let part = rest.prefix(audioLeft > 0 ? audioLeft : textLeft ?? 1)
      rest = rest.dropFirst(part.count)
      if audioLeft > 0 {
        audio += part
        audioLeft -= part.count
        continue
      }
      if textLeft != nil { text += part }
      textLeft = textLeft.map { $0 - part.count } ?? 16 * Int(first)
      guard textLeft == 0 else { continue }
      title = Self.title(in: exchange(&text, with: [])) ?? title
      textLeft = nil
      audioLeft = interval
    }
    return (audio, title)
  }

  /// Apostrophes in a title are not escaped, so only one before a semicolon ends it.
  private static func title(in text: [UInt8]) -> String? {
    guard let start = text.firstRange(of: "StreamTitle='".utf8)?.upperBound else { return nil }
    let rest = text[start...].prefix { $0 != 0 }
    let end =
      rest.firstRange(of: "';".utf8)?.lowerBound ?? rest.lastIndex(of: UInt8(ascii: "'"))
      ?? rest.endIndex
    return String(validating: rest[..<end], as: UTF8.self) ?? String(guessing: rest[..<end])
  }
}
