import Core
import Posix

/// An HTTP Live Streaming playlist: either a choice of other playlists, or a run of segments.
struct HLSPlaylist {
  struct Segment: Equatable {
    let number: Int
    let address: String
    let title: String?
  }

  /// A variant above this many bits a second has video, or more than a room can use.
  private static let maxBandwidth = 400_000

  /// The playlist to read instead, if this one only offers a choice.
  private(set) var choice: String?
  private(set) var segments: [Segment] = []
  /// The headers that fragments of MP4 need in front of them.
  private(set) var header: String?
  private(set) var segmentSeconds = 6.0
  private(set) var hasEnded = false

  init(_ text: String) throws(Failure) {
    var number = 0
    var title: String?
    var bandwidth: Int?
    var variants: [(bandwidth: Int, address: String)] = []
    for line in text.split(whereSeparator: \.isNewline).map({ String($0).plainLine(limit: 8192) }) {
      let tag = line.prefix { $0 != ":" }
      let value = line.dropFirst(tag.count + 1)
      switch tag {
      case "#EXT-X-MEDIA-SEQUENCE": number = Int(value).map { min(max($0, 0), .max / 2) } ?? 0
      case "#EXT-X-TARGETDURATION": segmentSeconds = Double(min(max(Int(value) ?? 6, 1), 30))
      case "#EXT-X-ENDLIST": hasEnded = true
      case "#EXT-X-MAP": header = Self.attribute("URI", in: value)
      case "#EXT-X-STREAM-INF":
        bandwidth = Self.attribute("BANDWIDTH", in: value).flatMap { Int($0) } ?? 0
      case "#EXT-X-MEDIA" where Self.attribute("TYPE", in: value) == "AUDIO":
        choice = choice ?? Self.attribute("URI", in: value)
      case "#EXT-X-KEY" where Self.attribute("METHOD", in: value) != "NONE":
        throw Failure("it is encrypted")
      case "#EXT-X-BYTERANGE":
        throw Failure("its segments are byte ranges, which Tutti does not read")
      case "#EXTINF": title = Self.title(in: value.drop { $0 != "," }.dropFirst())
      case _ where line.isEmpty || line.hasPrefix("#"): break
      default:
        if let rate = bandwidth.take() {
          variants.append((rate, line))
        } else {
          segments.append(
            Segment(number: number + segments.count, address: line, title: title.take()))
        }
      }
    }
    variants.sort { $0.bandwidth < $1.bandwidth }
    choice =
      choice ?? (variants.last { $0.bandwidth <= Self.maxBandwidth } ?? variants.first)?.address
  }

  /// Some stations write attributes there, and many a placeholder.
  private static func title(in text: Substring) -> String? {
    guard let title = attribute("title", in: text) else {
      return text.contains(" - ") ? String(text) : nil
    }
    return attribute("artist", in: text).map { "\($0) - \(title)" } ?? title
  }

  private static func attribute(_ name: String, in list: Substring) -> String? {
    let text = "," + list
    guard let start = text.firstRange(of: ",\(name)=")?.upperBound else { return nil }
    let rest = text[start...]
    return String(
      rest.first == "\"" ? rest.dropFirst().prefix { $0 != "\"" } : rest.prefix { $0 != "," })
  }
}
