import CTagLib
import Core
import Posix

/// What a file says about itself, tidied and bounded.
struct Tags {
  private static let longestText = 300
  private static let mostValues = 16
  private static let mostChapters = 1000

  private var properties: [String: [String]] = [:]
  private var chapters: [Chapter] = []
  private var hasCover = false

  init(ofMP3 path: Path) {
    withUnsafeMutablePointer(to: &self) { tags in
      var visitor = tutti_tag_visitor(
        context: tags,
        property: { context, name, value in
          Tags.at(context)?.pointee.add(Tags.text(value), to: Tags.text(name))
        },
        chapter: { context, title, start in
          Tags.at(context)?.pointee.add(
            Chapter(title: Tags.text(title), start: MediaTime(value: Int64(start), timescale: 1000))
          )
        },
        cover: { context in Tags.at(context)?.pointee.hasCover = true })
      tutti_read_mp3_tags(path.terminated, &visitor)
    }
  }

  func describe(_ track: inout Track) {
    track.title = properties["TITLE"]?.first ?? track.title
    track.artists = properties["ARTIST"] ?? []
    track.album = properties["ALBUM"]?.first
    track.hasCover = hasCover
    track.chapters = chapters.sorted { $0.start < $1.start }
  }

  private mutating func add(_ value: String, to name: String) {
    let values = properties[name, default: []]
    guard !value.isEmpty, values.count < Self.mostValues, !values.contains(value) else { return }
    properties[name] = values + [value]
  }

  private mutating func add(_ chapter: Chapter) {
    if chapters.count < Self.mostChapters { chapters.append(chapter) }
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> UnsafeMutablePointer<Tags>? {
    context?.assumingMemoryBound(to: Tags.self)
  }

  private static func text(_ utf8: UnsafePointer<CChar>?) -> String {
    utf8.map { String(cString: $0).plainLine(limit: longestText) } ?? ""
  }
}
